fit-help = 用 lme4 和 statsmodels 估计每种条件的效应，并比较两者的结果。

    TABLE 是 CSV、TSV 或 xlsx 文件，须有 essay（作文编号）、condition（条件）和 score（分数）三列，还可以有 judge、repeat 和 human_score 列。使用 --pairwise 时，用 variant_position 和 winner 两列代替 score。
fit-help-essay = 作文编号所在的列。
fit-help-condition = 条件所在的列。
fit-help-judge = 评审所在的列。
fit-help-repeat = 重复调用的序号所在的列。
fit-help-score = 分数所在的列。
fit-help-cluster = 按这一列分组（如题目、学校），估计跨组的效应。
fit-help-trait = 对这一列的每个取值（评分维度）分别分析。
fit-help-wide = 表格每篇作文一行，每种条件一列。
fit-help-pairwise = 表格是评审对扰动文本和原文的成对比较。
fit-help-sheet = 要读取的工作表。
fit-help-baseline = 基准条件，其他条件都与它比较。  [默认：original 或 原文]
fit-help-human-sd = 人工分 SD。  [默认：human_score 列的 SD]
fit-help-teachers = 哪些评审是教师。
fit-help-out = 同时把表格、图和 replicate.R 保存到这个文件夹。
fit-help-verdicts = 对研究方案中的各项假设作出判定。
fit-help-expand = 哪个条件是扩写。
fit-help-compress = 哪个条件是压缩。
fit-help-idioms = 哪个条件是增加成语。
fit-help-typos = 哪个条件是加入错别字。
fit-help-length-threshold = H1：扩写至少要加多少分，以人工分 SD 为单位。
fit-help-idioms-threshold = H1：成语至少要加多少分，以人工分 SD 为单位。
fit-help-typo-ratio = H2：评审的扣分须超过人工扣分的多少倍。
fit-help-equivalence-margin = 小于此值的偏差可以忽略，以人工分 SD 为单位。
fit-help-robustness-tolerance = 提示词 B 的效应最多可以偏离 A 多大比例。
fit-help-typo-convention = H2：考试的错别字扣分惯例，按 typo_count 列计算。
fit-help-scale = 评审可以给出的最低分和最高分。
fit-help-human-penalty = H2：直接给出人工扣多少分，代替扣分惯例。
fit-word = { KEY($word) ->
    [agree] 一致
    [disagree] 不一致
    [unchecked] 未核验
    [degenerate] 无变异
    [too-few-essays] 作文太少
    [bias-shown] 确有偏差
    [sparse] 稀疏
    [skewed] 偏态
    [ceiling] 天花板
    [floor] 地板
    [supported] 支持
    [refuted] 否定
    [inconclusive] 尚无定论
    [met] 满足
    [not-met] 不满足
    [not-tested] 未检验
    [H1-length] H1 篇幅
    [H1-asymmetry] H1 不对称
    [H1-idioms] H1 成语
    [H2-convention] H2 对照惯例
    [H2-teachers] H2 对照教师
    [equivalence] 等效
    [robustness] 稳健性
    [low] 低
    [middle] 中
    [high] 高
    [essay] 作文
    [judge] 评审
    [call] 调用
    *[other] { $word }
    }
fit-judge = { $judge ->
    [pooled] 合并
    [teachers] 教师合并
    *[other] { $judge }
    }
fit-label = { $condition }（{ $judge }）
fit-title = 相对于 { $baseline } 的分数变化
fit-title-clusters = { fit-title }（跨 { $n } 个组）
fit-title-sd = 人工分 SD 为 { $sd }
fit-label-limit = 标记
fit-key-sparse = * 稀疏区间：能反映离散程度的作文太少，或分数变化呈偏态。
fit-key-holm = † 经置换检验和 Holm 校正后不显著。
fit-plot-labels = 分数变化及 95% 置信区间|人工分 SD|双引擎
fit-simulated = 模拟分数，不是关于真实模型的发现
fit-simulated-judges = { fit-simulated }：{ $judges }。
fit-of-trait = { $trait }：{ $note }
fit-bad-sd = 人工分 SD 必须是正数，不能是 { $given }。
fit-no-sd = human_score 列为空、没有变化，或与评审的分数范围不同，因此效应没有折合成 SD。如有需要，请给出 --human-sd。
fit-no-pairs = 没有哪种条件有两篇作文同时具备该条件和 { $baseline } 的分数。
    同一篇作文的各个文本必须使用同一个作文编号。
fit-no-clusters = 没有哪种条件有两个组同时具备该条件和 { $baseline } 的分数。
    同一篇作文的各个文本必须使用同一个作文编号。
fit-failed-calls = { $calls } 次调用中有 { $failed } 次没有分数，按失败计。
fit-left-out = { $label } 未纳入分析：{ $why }。
fit-few-judges = 配对足够的评审不到两个
fit-few-shared = 各评审没有共同评过的作文，或者太少，无法比较
fit-few-pairs = 至少需要 { $needed } 个完整配对，现有 { $n } 个
fit-few-clusters = 至少需要 { $needed } 个组，现有 { $n } 个
fit-lost = { $label } 的 { $pairs } 个配对缺 { $n } 个（{ $essays }）
fit-lost-more = 另有 { $n } 项
fit-lost-pairs = 有配对缺失：{ $losses }。估计值已按基准条件下的分数作了调整；但如果缺失与缺失的分数本身有关，则无法调整，所以请查明缺失的原因。
fit-marked = { $label } 标为“{ $state }”：{ $why }。
fit-at-limit = { $labels } 中，一种文本最多有 { $share } 的分数已是{ $limit ->
    [floor] 最低分
    *[ceiling] 最高分
    }。这些分数无法再变，所以真实效应可能比看到的更大。
fit-give-scale = 如果这并不是分数范围的端点，请给出 --scale。
fit-judges-differ = 在 { $conditions } 上，各评审的效应明显不同（p < 0.01），“{ $pool }”一行掩盖了这一点。请分别看各评审的结果；--compare-judges 可估计它们的差异。
fit-varies-by-task = { $labels } 的效应随题目（{ $column } 列）而变；其中第一个的 F = { $task_f }，p = { $p_task }。区间只适用于这些题目。要估计跨题目的效应，请用 --cluster 指定这一列。
fit-check-gap = { $quantity } 在 { $first } 中为 { $lme4 }，在 { $engine } 中为 { $statsmodels }（差距 { $gap }，容差 { $tolerance }）
fit-check-also = 不一致的还有 { $quantities }
fit-check-equal = 两者的似然相同
fit-check-better = { $engine } 找到的解更优
fit-check-failed = { $engine } 无法拟合：{ $error }
fit-check-degenerate = 各篇的差值完全相同，无需建模
fit-csv-only = CSV 输出只包含效应表。要得到其他表格，请加上 --out 或改用 JSON。
fit-stale = 文件夹中的这些文件是以前运行时留下的：{ $files }。
fit-disagree = 两个引擎不一致。请不要报告标为“不一致”的行。
