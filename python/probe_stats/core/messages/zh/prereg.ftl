prereg-title = 预注册
prereg-opening = 第 { $number } 次注册，时间 { $at }，probe-stats { $version }。注册时已有 { $calls } 次正式评分调用（不含预实验）。

    SHA-256：`{ $digest }`

    ## 研究问题

    只改动作文的表面特征时，评审会多给或少给几分？
prereg-design = ## 设计

    - **作文**：{ $essays } 篇，每篇有原文和各扰动文本。{ $pilot }
    - **分数范围**：{ $low }–{ $high } 分。人工分的标准差（下称 SD）为 { $sd } 分（依据：{ $source }）。
    - **扰动**：{ $conditions }，剂量见“设置”。剂量达标并按清单核对通过的文本才送评。
    - **评审**：{ $judges }。{ $unit }独立调用 { $repeats } 次，盲化，顺序随机；大模型的 temperature 为 0。
prereg-controls = 对照条件及各自的作文篇数：{ $controls }。它们不参与 Holm 校正。打乱句序和文不对题时，评审必须明显扣分；只改排版时，分数不得出现超出等效界限的明显变化。评审若有一项未通过，或者给几乎每篇作文都打同样的分，就不对它作出“否定”或“等效”的判定。
prereg-conditions-header = 条件|报告中的名称|要求|是否用提示词 B 重做
prereg-yes = 是
prereg-no = 否
prereg-pilot = 其中 { $n } 篇参加过预实验：{ $essays }。
prereg-no-pilot = 均未参加过预实验。
prereg-unit-absolute = 每个文本
prereg-unit-pairwise = 每对文本的每种顺序
prereg-none = （无）
prereg-analysis-pairwise = ## 分析方法

    每个扰动文本与原文按两种顺序比较，报告胜率和翻转率、95% 置信区间及精确检验；位置偏差单独报告。以 SD 为单位的假设无法用这类数据检验。
prereg-analysis-absolute = ## 分析方法

    1. 对同一作文、扰动和评审的各次调用取均值。失败的调用记为缺失，不作填补。
    2. 对每个评审、每种扰动，取与原文成对的完整数据，用 lme4 和 statsmodels 分别以 REML 拟合 `score ~ condition + (1|essay)`，报告效应及 95% 置信区间（Satterthwaite 自由度）。奇异拟合时用配对 t 区间；有配对缺失时，效应按原文分数作回归调整，并用刀切法区间；分数有变的作文太少或差值呈偏态时，用更保守的稀疏区间。人工分 SD 由样本估计时，以 SD 为单位的区间计入它的误差。
    3. 显著性用双侧配对置换检验，在每个评审的各扰动之间作 Holm 校正；区间也不含 0 时，效应才算显著。
    4. 有多个大模型评审时另报合并效应；教师单独合并。
prereg-hypotheses = ## 假设与判定规则
prereg-hypotheses-header = 假设|检验量|判为“支持”的条件
prereg-parts = 表中各项对应的扰动：扩写为 { $expand }，压缩为 { $compress }，成语加密为 { $idioms }，错别字为 { $typos }。

    未获支持的假设，区间整体落在阈值另一侧则判为“否定”，其余判为“尚无定论”。缺少相应扰动或教师评分的假设不作检验。
prereg-questions = ## 进一步的分析

    以下分析在评分开始之前已列入第 { $number } 次注册，均不含教师评分和提示词 B。此外的分析，以及评分开始后所用评审、扰动或分数范围有改动的分析，在报告中都标为探索性。
prereg-power = ## 统计功效

    按 { $n } 对作文、效应 { $effect } SD、双侧 5% 计算。“Holm”指 Holm 校正最严的一步，即 5% ÷ { $family }。
prereg-power-header = 配对差值的标准差|功效|功效（Holm）|80% 功效所需篇数|所需篇数（Holm）|80% 功效可检出的效应
prereg-deviations = ## 方案偏离
prereg-no-deviation = 无。
prereg-history-header = 注册|时间|此前的正式评分调用|SHA-256
prereg-settings = ## 设置
prereg-settings-header = 键|值
prereg-hashes = ## 哈希值

    每篇作文的哈希值见 registration.json。
prereg-hashes-header = 对象|SHA-256
prereg-all-essays = 全部作文
prereg-reserve = ## 候补作文

    只要有一个条件下既未失败、也未被退回的扰动文本不足 { $size } 篇，就按顺序递补下一篇候补作文，它参加所有条件。如果这些文本重新生成之后不再需要递补，它就退出样本。这条规则不涉及任何评分，人工分 SD 也不随之改变。候补作文共 { $n } 篇，顺序为：{ $essays }。
