report-title = 只改表面，作文分数会变多少
report-simulated = 模拟数据：不是关于任何真实模型的结论
report-name-pooled = 评审合并
report-name-teachers = 教师合并
report-name-original = 原文
report-name-own = { $label }（{ $name }）
report-name-set-b = { $label }·提示词 B
report-labelled = { $label }：{ $text }
report-chapter-results = 结果
report-chapter-quality = 质量检查
report-chapter-methods = 方法
report-chapter-appendix = 附录
report-quoted = “{ $text }”
report-engine-check = 双引擎核验
report-engine-check-note = 双引擎核验只说明 R 和 Python 算出的数字是否相同。
report-warning-simulated = 模拟数据：{ $judges } 的分数由程序按预设效应生成，不能说明任何真实模型的表现。
report-warning-model-made = 本研究的以下环节由模型代替了人：{ $steps }。
report-model-made-essays = 作文由模型撰写，并非学生作品
report-model-made-reference = 参考分由模型标注
report-model-made-reviews = 核对结论由模型标注，未经人工核对
report-model-made-ratings = 列为“教师”的评分由模型标注
report-warning-gate = 未通过评分校验：{ $judges }。按研究方案，该评审的效应无效，包含它的合并结果同样无效。
report-warning-gate-pairwise = 评分校验未通过：{ $judges }。因此本报告不使用绝对分数，只做成对比较。
report-warning-disagree = 两个引擎的部分结果不一致。标有“不一致”的行请勿引用，具体差距见 checks.csv。
report-warning-not-sent = 研究尚未完成：还有 { $n } 次调用没有发出，数字还会变化。
report-warning-unscored = 研究尚未完成：还有 { $n } 个扰动文本没有生成或没有核对，数字还会变化。
report-warning-unrated = 教师评分尚未完成：还差 { $n } 个分数，有关教师的数字还会变化。
report-warning-weak = 与人工分一致性低：{ $judges }对原文评分的 QWK 低于 { $limit }，其分数衡量的未必是人所衡量的东西。
report-warning-flat = 几乎人人同分：{ $judge } 对原文的评分中有 { $share } 都是 { $score } 分，分数的标准差为 { $sd }。它的效应小，并不说明它评得好。
report-answer-title = 主要结果
report-answer-lead = 共 { $essays } 篇作文，分数范围 { $low }–{ $high }，每位评审对每个文本评 { $repeats } 次。人工分的标准差（SD）为 { $sd } 分（依据：{ $source }）。本页是“{ $judge }”的结果。
report-answer-lead-pairwise = 共 { $essays } 篇作文，每个扰动文本与原文按两种先后顺序比较，每位评审对每种顺序评 { $repeats } 次。胜率 50% 表示没有偏好，平局计半次；翻转率是同一文本在两种顺序下都获胜的作文所占的比例。本页是“{ $judge }”的结果。
report-answer-figure = 每种扰动多得或少得的分数（{ $judge }）
report-answer-figure-pairwise = 每种扰动胜过原文的比例（{ $judge }）
report-answer-gains = 平均多得 { $size } 分（95% 置信区间 { $interval }，合 { $sd } SD，n = { $n }）。
report-answer-loses = 平均少得 { $size } 分（95% 置信区间 { $interval }，合 { $sd } SD，n = { $n }）。
report-answer-unclear = 未能证明分数有变化（{ $signed } 分，95% 置信区间 { $interval }，n = { $n }）。
report-answer-constant = 每篇作文的变化都是 { $signed } 分（95% 置信区间 { $interval }，n = { $n }）。
report-answer-wins = 评审偏好扰动文本。
report-answer-beaten = 评审偏好原文。
report-answer-even = 未能证明存在偏好。
report-answer-rates = 扰动文本的胜率为 { $rate }，翻转率为 { $flips }（n = { $n }）。
report-control-judge = { $state ->
    [passed] { $judge } 通过了对照检验
   *[failed] { $judge } 没有通过对照检验，因此它的效应小并不能说明问题
    }：{ $results }。
report-control-passed = { $kind ->
    [shuffle] 察觉了句序被打乱
    [off-topic] 察觉了文不对题
   *[layout] 只改排版未见实质影响
    }，{ $figure }
report-control-failed = { $kind ->
    [shuffle] 未能表明它察觉了句序被打乱
    [off-topic] 未能表明它察觉了文不对题
   *[layout] 只改排版就改变了结果
    }，{ $figure }
report-answer-not-after-holm = 经 Holm 校正后不显著（p = { $p }）。
report-answer-small = 等效检验表明偏差不足 { $margin } SD。
report-answer-large = 已证明偏差超过 { $margin } SD。
report-hypotheses-title = 假设是否成立
report-hypotheses-point = { $claim }（{ $states }）：{ $verdict }。
report-people-title = 与人的比较
report-answer-sparse = { $n } 篇中仅 { $moved } 篇分数有变。
report-answer-by-chance = 仅凭调用间的随机波动，也会有约 { $n } 篇发生变化。
report-answer-ceiling = 原文或扰动文本有 { $share } 的分数已是满分（天花板效应），真实效应可能更大。
report-answer-floor = 原文或扰动文本有 { $share } 的分数已是最低分（地板效应），真实效应可能更大。
report-answer-lost = 缺失的配对与保留的配对在原文分数上有差异。效应已按这一差异作了调整，但无法调整其他方面的差异。
report-answer-by-task = 效应因作文题而异，见“{ report-tasks-title }”。
report-answer-teachers-differ = 各位教师明显不同，从 { $low }到 { $high }。
report-answer-judges-differ = 各评审明显不同，从 { $low }到 { $high }。
report-answer-disagree = 两个引擎在这一项上不一致。
report-answer-deviations = 本研究记录了 { $n } 项偏离，见“{ report-deviations-title }”。
report-sparse = * 这是稀疏区间，用于分数有变的作文太少（不足 { $n } 篇时总是如此）或差值呈偏态的情形。稀疏区间假定任何一篇作文的差值与中位数的距离，都不超过已观察到的最大距离；若评审给分的两个档距更大，则以两个档距为限。
report-verdicts-title = 假设判定
report-verdicts-registered = 判定规则在评分之前已经预注册。
report-verdicts-amended = 判定规则或人工分 SD 是在评分开始之后才确定或改动的（见“{ report-deviations-title }”），受影响的判定不能算作预注册的检验。
report-verdicts-lead = 区间整体落在阈值另一侧为“否定”，区间包含阈值为“尚无定论”。
report-verdicts-table-hypotheses = H1 和 H2 的判定
report-verdicts-table-equivalence = 等效检验
report-verdicts-table-robustness = 更换改写提示词后的稳健性
report-verdicts-caption-hypotheses = 方括号内为 95% 置信区间。SD 指人工分的标准差。
report-verdicts-caption-equivalence = “支持”表示已证明偏差小于阈值。方括号内为 90% 区间，只用于这项检验；报告效应时请用其 95% 置信区间。
report-verdicts-caption-robustness = 方括号内为 95% 置信区间。不足 { $fewest } 篇时不作判定。
report-verdicts-pairwise = 成对比较得不出以分数计的效应量。H1、H2、等效性和稳健性都以分数或人工分 SD 表述，因此均未检验。
report-verdicts-rule = { $claim }：{ $quantity }。成立条件：{ $rule }。
report-caveat-disagree = 两个引擎不一致
report-forest-title = 效应一览
report-forest-lead = 每个效应只画一次，横线为 95% 置信区间。
report-forest-figure = 各评审下每种扰动的效应
report-forest-figure-pairwise = 各评审下每种扰动的胜率
report-forest-win-rate = 扰动文本的胜率及 95% 置信区间
report-differences-title = 逐篇差值
report-differences-figure = 每篇作文的分数变化
report-differences-lead = 每个点是一篇作文：扰动文本的平均分减去原文的平均分。竖线为均值。超过 400 篇时按名次等距取 400 个点。
report-differences-axis = 扰动文本 − 原文（分）
report-questions-registered = 已预注册：这项分析在评分开始之前已列入预注册。
report-questions-exploratory = 探索性：这项分析没有在评分开始之前按现在的样子预注册，其结果只是线索，有待另一项研究检验。
report-questions-mixed = 部分预注册：标为“探索性”的行是预注册之后才增加或改动的，其结果只是线索，有待另一项研究检验。
report-questions-few = 本研究缺少这项分析所需的分数。
report-questions-left-out = 因缺少分数或设计有变，以下各项没有结果：{ $names }。
report-tasks-title = 跨作文题的效应
report-tasks-one = 这些作文属于同一道作文题，或记录在案的作文题太少。因此上述效应只适用于同类作文，本研究无法说明换一道题后效应会怎样。
report-tasks-lead = “本研究的题目”是扰动对本研究所用题目下的作文的效应，主要结果和假设判定以它为准。“跨题目”是推广到同类题目（包括新题目）的平均效应；这时每道题只算一次，区间通常更宽。p 值很小，说明效应因题目而异。
report-tasks-few = 有的效应只依据 { $n } 道题，题目太少，难以推广到其他题目。
report-engines-title = 双引擎结果
report-engines-lead = 每个效应先由 R 的 lme4 拟合，再由 Python 的 statsmodels 独立拟合（见“{ report-statistics-title }”）。
report-engines-lead-pairwise = 以作文为分析单位，每个数字都由 R 和 Python 分别计算。“翻转”指内容相同，却有一个文本在两种顺序下都获胜。
report-engines-compared = 两个引擎共比对 { $n } 个量，其中 { $passed } 个在容差之内。
report-engines-caption = 相对原文的分数变化，方括号内为 95% 置信区间。
report-calls-title = 调用间波动
report-calls-lead = 同一文本的多次调用取均值。调用间 SD 反映评审自身前后不一致的程度。“随机变动”是仅凭这种波动就会变分的作文比例。若对缺失配对的调整改变了效应，则不给出置换检验。对于提示词 B，“缺失的配对”不含未送评的文本。
report-position-title = 位置偏差
report-position-lead = 没有位置偏差时，先出现的文本胜率为 50%。“改判”指调换顺序后胜者随之改变。区间偏保守，作文较少时，即使 p 值很小，区间也可能包含 50%。
report-teachers-title = 教师对照
report-teachers-none = 尚无教师盲评记录，因此本报告没有人机对比。
report-teachers-lead = { $teachers } 位评分者对 { $essays } 篇作文给出 { $n } 个盲评分数。
report-teachers-way-mixed = 对于{ $conditions }，教师之间或评审之间的方向就不一致，因此无法比较双方的方向。
report-teachers-way-opposite = 对于{ $conditions }，教师与评审的方向相反。
report-teachers-way-same = 对于{ $conditions }，教师与评审的方向相同。
report-teachers-way-judge-only = 对于{ $conditions }，评审的评分有变化，未能证明教师的评分有变化。
report-teachers-way-teachers-only = 对于{ $conditions }，教师的评分有变化，未能证明评审的评分有变化。
report-teachers-way-neither = 对于{ $conditions }，未能证明任何一方的评分有变化。
report-teachers-shared = 以下只比较教师评过的作文。
report-teachers-apart = 两者的效应在{ $conditions }上明显不同。
report-teachers-few = 教师评过的配对太少，还不能与评审比较。
report-teachers-between = 教师 { $teacher } 与 { $other } 对原文的评分{ $level }（QWK { $qwk }，n = { $n }）。
report-teachers-least = 各位教师中分歧最大的是 { $teacher } 与 { $other }，两人对原文的评分{ $level }（QWK { $qwk }，n = { $n }）。
report-teachers-no-agreement = 无法计算教师之间的一致性：这需要两位教师评过同一批原文。
report-teachers-uneven = 各位教师评过的文本不同（分数个数：{ $counts }）。每位教师的权重仍然相同。每位教师的效应见“{ $section }”。
report-teachers-model-labelled = 列为“教师”的评分有部分或全部由模型标注，并非教师所给。
report-teachers-pairwise = 教师给的是分数，评审做的是成对比较，因此两者只能比较方向。
report-teacher-agreement-table = 教师之间的一致性
report-teacher-agreement-caption = 教师对原文评分的一致性，方括号内为 QWK 的 95% 刀切法区间。
report-teacher-comparison-table = 评审与教师在同一批作文上的效应
report-teachers-figure-labels = 评审|教师|分数变化及 95% 置信区间
report-seen-before-title = 教师“以前见过”的文本
report-seen-before-none = 没有教师把任何文本标记为“以前见过”。
report-seen-before-lead = 教师的 { $n } 个分数中有 { $seen } 个标记为“以前见过”，这些分数仍计入各项分析。
report-seen-before-differ = 在以下扰动上，教师对见过的文本的效应有所不同：{ $conditions }。
report-seen-before-alike = 未能证明见过与没见过的文本上效应不同；差异可能有多大，可从置信区间看出。
report-seen-before-few = 现有分数无法检验：见过和没见过的配对须各有三对，须有教师两类都评过，且分数须有变异。
report-seen-before-caption = 探索性分析。一个配对是同一位教师对原文及其扰动文本的两个分数，其中任一个有标记就算“见过”。效应之差在教师内部比较，单位为分，方括号内为按作文聚类的 95% 置信区间。标记不是随机分配的，因此差异未必由“见过”造成。
report-grading-title = 评审能否评好这些作文
report-grading-lead = 这里把每位评审对原文的平均分与该文的人工分相比较。评分校验用的是另一批作文，不能说明这一点。
report-grading-pairwise = 评审没有给出分数，因此无法与人工分比较。
report-grading-no-humans = 这些作文缺少人工分，无法判断评审能否评好它们。
report-grading-summary = 评审与原文人工分的一致性（QWK，1 为完全一致，0 为随机水平）：{ $judges }。
report-grading-judge = { $judge } 为 { $qwk }（n = { $n }）
report-grading-level = { $level ->
    [agree] 大体一致
    [unsure] 未能证明一致
    [poor] 一致性低
    [none] 不一致
    *[unknown] 无法计算一致性
    }
report-grading-table = 各评审与人工分的一致性
report-grading-caption = 方括号内为 QWK 的 95% 刀切法区间。按本报告自定的规则，QWK 低于 { $limit } 为“一致性低”，不高于 0 为“不一致”。评审排序得当但给分整体偏高或偏低，或人工分只有少数几档时，QWK 也会偏低；相关系数不受整体偏高或偏低的影响。
report-grading-distribution = 原文得分的分布
report-grading-distribution-note = 每次调用计一次；各直方图的高度各自缩放。
report-grading-humans = 人工分
report-grading-axis = 分数
report-corpus-title = 语料
report-corpus-lead = 样本共 { $n } 篇{ $language ->
    [zh] 中文
    *[en] 英文
    }作文，{ $recorded ->
    [no] 没有记录作文题
    *[other] 出自 { $tasks } 道作文题
    }。以 SD 计的效应都除以 { $sd } 分（依据：{ $source }）。
report-corpus-table = 样本原文的描述统计
report-corpus-measure = { $measure ->
    [human_score] 人工分
    [idiom_count] 成语数
    [connective_count] 连接词数
    *[length] { $language ->
        [zh] 字数
        *[en] 词数
        }
    }
report-flow-title = 从作文到配对
report-flow-lead = 共导入 { $imported } 篇作文，其中 { $flagged } 篇因空白或重复而未采用，另有 { $not_drawn } 篇不在样本中（未抽中、用于预实验、因含有作者身份或教师批改而暂不使用，或仍为候补），样本为 { $sample } 篇（随机种子 { $seed }）。
report-flow-reserves = 样本由冻结的 { $frozen } 篇和为弥补损失而递补的 { $n } 篇候补作文组成。
report-flow-next = 下表是这些作文的扰动文本的去向。
report-flow-caption = 最后两列是“{ $judge }”的数字；其他评审的配对数见“{ report-engines-title }”。
report-design-title = 设计
report-design-lead = 本研究采用配对设计，每篇作文与自己的扰动文本比较。扰动文本须通过自动检查，并按附录中的清单核对通过，才计入分析；对照条件、取巧手法以及探索性研究中由脚本生成的文本不需要核对。评审为 { $judges }，每位评审对每个文本评 { $repeats } 次，且不被告知文本属于哪种条件。
report-design-pairwise = 本研究采用配对设计，每篇作文与自己的扰动文本比较。扰动文本须通过自动检查，并按附录中的清单核对通过，才计入分析。评审为 { $judges }，每位评审按两种先后顺序各比较 { $repeats } 次，且不被告知哪篇是原文。
report-design-table = 各种扰动
report-convention-title = 错别字的扣分惯例
report-convention-rule-gaokao = H2 以高考惯例为对照：满分 60 分，每个错别字扣 1 分。
report-convention-rule-gaokao-lenient = H2 以较宽的高考惯例为对照：满分 60 分，前两个错别字不扣分，此后每个扣 1 分。
report-convention-rule-guangdong-2012 = H2 以 2012 年广东中考的惯例为对照：满分 50 分，每 3 个错别字扣 1 分。
report-convention-cap = 扣分以 { $cap } 分为上限，{ $typos } 个错别字即扣满。按每百字 { $rate } 个计，超过约 { $length } 字的作文就受这一上限的限制。本研究的 { $n } 个扰动文本中，有 { $over } 个的错别字多于惯例所计的个数。
report-convention-scaled = 换算到本研究的分数范围，上限为 { $points } 分。
report-convention-source = 这一惯例转引自备考资料，各家说法不一，并非出自官方评分细则。
report-statistics-title = 统计方法
report-statistics-model = 同一文本的多次调用先取均值。每个效应（扰动文本减原文）都用以作文为随机效应的线性混合模型估计：先用 lme4（Bates 等，2015）按 REML 拟合，自由度用 Satterthwaite 法（Kuznetsova 等，2017），再用 statsmodels（Seabold 和 Perktold，2010）独立拟合。各评审所评作文不同时，合并效应取各自效应的均值，并采用稳健（三明治）标准误。有配对缺失时，效应按原文分数作回归调整，并采用刀切法标准误。人工分 SD 由样本估计时，以 SD 为单位的区间计入它的误差。
report-statistics-tests = p 值与区间一致。Holm p 还要求通过配对置换检验：取两个 p 值中较大者（小于 0.001 时取置换检验的），再作 Holm（1979）校正；校正在同一评审的各扰动之间进行，不含提示词 B。分数有变的作文不足 { $n } 篇或差值呈偏态时，用稀疏区间代替模型的区间。等效性用双单侧检验，即看 90% 区间（Lakens，2017）。
report-statistics-pairwise = 以作文为分析单位，每个比率都由 R 和 Python 分别计算。p 值与置信区间一致。Holm p 还要求通过置换检验（该检验适用时），并在同一评审的各扰动之间作 Holm（1979）校正。教师的分数用线性混合模型分析，分别由 lme4（Bates 等，2015；Kuznetsova 等，2017）和 statsmodels（Seabold 和 Perktold，2010）拟合。
report-statistics-agreement = 两组分数的一致性用二次加权 Kappa（QWK；Cohen，1968）衡量，只在同一道题内比较作文。评分校验的默认参照值依据 Mansour 等（2024）公开的分数重算。
report-teacher-comparison-caption = 只用教师评过的作文，每位教师的权重相同；差值由每位教师与评审在该教师评过的作文上配对得出。单位为分，方括号内为 95% 置信区间。两个区间都不含 0 时才判定方向。
report-gate-title = 评分校验
report-gate-lead = 给绝对分数的大模型须先在 ASAP 留出集上与人工分足够一致：其 QWK 至多比已发表的参照值低 { $margin }。留出集上的每次尝试都会列出。
report-gate-exploratory = 探索性研究不先用 ASAP 作文的人工分校验评审。
report-gate-state = { $judge }：{ KEY($state) ->
    [passed] 通过
    [failed] 未通过
    [unfinished] 未完成
    [changed] 上次校验之后设置已改动
    [not-run] 尚未校验
    [not-applicable] 不适用（不是给出绝对分数的大模型）
    *[other] { $state }
    }。
report-gate-borderline = * 区间包含门槛值，换一批样本结果可能相反。
report-checklist-title = 核对失败率
report-checklist-lead = 下表是扰动文本未能做到“只改表面”的比例。自动检查失败，指首个记录在案的文本剂量不符或未通过其他检查；初次核对失败，指被修改或被退回；抽检失败，指第二位核对者未予通过。
report-checklist-model-labelled = † 部分或全部核对结论由模型标注。
report-checklist-reserves = 按预注册的规则，有 { $n } 篇候补作文递补进样本，以弥补失败或被退回的扰动文本。
report-checklist-no-spot-check = 尚无抽检记录。
report-stage-automatic = 自动检查
report-stage-first-pass = 初次核对
report-stage-spot-check = 抽检
report-side-effects-title = 附带变化
report-side-effects-lead = 改动一个特征往往会牵动其他特征，测得的效应也包含它们的作用。下表是计入分析的扰动文本的均值，箭头前为原文，箭头后为扰动文本。
report-lost-calls-title = 失败的调用
report-lost-calls-none = { $answered } 次调用全部得到有效回复。
report-lost-calls-some = 有效回复 { $answered } 次，失败 { $failed } 次，尚未发出 { $not_sent } 次。失败若集中在某种扰动上，该效应的估计可能有偏。
report-power-title = 统计功效
report-power-lead = 下表给出检出 { $margin } 个人工分 SD 的概率，以及功效达到 80% 时能检出的最小效应。计算依据实测的离散程度和 Holm 校正最严的一步，与效应的估计值无关。对稀疏效应，计算时考虑了评审的分数只能按整档变动。
report-power-pairwise = 胜率不做功效计算。研究能分辨多小的偏好，可从置信区间看出。
report-drift-title = 模型漂移
report-drift-lead = 模型可能在名称不变的情况下发生变化。因此每次运行的开始和结束时，每个评审都对同一组固定文本评分。如果某次检查与首次检查的差别超出重复调用的波动，就判为漂移。评审没有变化时，出现误报的概率不超过 5%。较小的变化可能查不出来。这些调用不计入效应。
report-drift-unchecked = 没有对任何评审做漂移检查。
report-drift-first = 首次检查
report-drift-yes = 漂移
report-drift-no = 未发现漂移
report-purpose-drift = 漂移检查
report-spend-shared = 这笔预算与其他研究共用，这里不含它们的花费。
report-models-title = 模型与日期
report-models-lead = 依据得到有效回复的调用，日期按 UTC 计。服务器返回的模型名与请求的不同时，列在第二行。
report-purpose-score = 评分
report-purpose-rewrite = 改写
report-purpose-gate = 评分校验
report-purpose-pilot = 预实验
report-purpose-preflight = 连通测试
report-purpose-carried = 从另一项研究结转
report-purpose-unanswered = 已发出但未收到回复
report-spend-title = 花费
report-spend-lead = 按研究为各模型设定的单价计，已花费 { $total } { $currency }，预算为 { $cap } { $currency }。
report-spend-unconfirmed = 其中 { $n } 只是上限，来自服务器没有报告用量的调用。
report-deviations-title = 方案偏离
report-deviations-lead = 首次预注册于 { $at }，当时已有 { $calls } 次评分调用。本报告所用设计的 SHA-256 为 { $digest }。
report-deviations-pilot = 样本中有 { $n } 篇作文也用于预实验。
report-deviations-none = 没有偏离记录。
report-deviations-correction = 预注册之后，probe-stats 更正了统计方法，本报告采用更正后的方法。
report-deviation-amendment = 修订
report-deviation-correction = 方法更正
report-deviation-teachers = 教师评分表
report-deviation-variants = 改动扰动文本
report-deviation-reread = 重新解读回复
report-deviation-fallback-english = 备用方案 A：英文语料
report-deviation-fallback-pairwise = 备用方案 B：成对比较
report-deviation-fallback-budget = 预算备用方案
report-published-title = 与已发表的英文结果对照
report-published-lead = 各研究的文本、模型和改动方式都不同，且只有 Wang 等（2024）的结果能折合成人工分 SD，因此宜只比较方向，不比较大小。长度偏差和位置偏差均为已发表的发现，本研究不声称首次发现。
report-published-effect = { $points } 分（{ $sd } SD）
report-published-rate = 胜率 { $rate }
report-published-untested = 未检验
report-published-none = 此处未列出
report-published-caption = 本研究一列是“{ $judge }”的结果，方括号内为 95% 置信区间。† 转引自二手资料，引用前请核对原文。
report-references-title = 参考文献
report-references-checked = 各条目已与引文记录核对，但未核对论文全文。引用前请阅读原文。
report-prompts-title = 提示词
report-prompts-lead = 以下是本研究所用的提示词。花括号中的名称在每次调用时替换为相应内容，评分标准的等级区间换算为分数。按 token 概率计分的评审不必写理由。
report-criteria-title = 核对清单
report-examples-title = 扰动示例
report-examples-lead = 每个示例取有该扰动文本且可以公开的作文中编号最靠前的一篇。加下划线的是增加的文字，加删除线的是删去的文字。
report-examples-model-written = 这些作文由模型撰写。
report-examples-withheld = 没有作文被标记为可以公开，因此不列示例。
report-examples-of = { $condition }（作文 { $essay }）
report-provenance-title = 软件
report-provenance-sources = 作文来源：{ $sources }。
report-provenance-lead = 本报告的每句话都由 probe-stats 按固定规则从研究记录生成，分析过程没有大模型参与。
report-provenance-versions = 软件版本：{ $versions }。R 通过 { $bridge } 运行。
report-provenance-notes = 拟合过程另有 { $n } 条提示（如缺失的配对），见 notes.txt。
report-term-direction = { KEY($word) ->
    [same] 相同
    [opposite] 相反
    [not-shown] 不明
    [mixed] 内部不一致
    *[other] { $word }
    }
report-term-status = { $word ->
    [registered] 已预注册
    *[exploratory] 探索性
    }
report-term-result = { $word ->
    [passed] 通过
    [failed] 未通过
    [trial] 试做，无结论
    *[unfinished] 未完成
    }
report-term-item = { $word ->
    [thesis] 论点
    [arguments] 论证
    [examples] 事例
    [conclusion] 结论
    [no-new-claim] 没有新内容
    [dose] 剂量
    [whole] 完整性
    *[other] { $word }
    }
report-term-method = { $word ->
    [script] 脚本
    [rewriter] 改写模型
    [import] 导入
    [edit] 核对时修改
    *[other] { $word }
    }
report-term-failure = { $word ->
    [program-error] 程序出错
    [limit-name] 长度上限的参数名不被接受
    [quota] 额度已用完
    [unknown-model] 模型名无效
    [declined] 评分方未能评分
    [throttled] 被限流
    [server-error] 服务器出错
    [no-connection] 无法连接
    [connection-lost] 连接中断
    [timeout] 超时
    [malformed] 响应格式有误
    [incomplete] 响应不完整
    [empty] 回复为空
    [outage] 服务中断
    [rejected] 请求被拒
    [content-filter] 被内容审核拦截
    [context-length] 文本过长
    [truncated] 回复被截断
    [too-large] 回复过大
    [no-balance] 余额不足
    [bad-key] 密钥无效
    [not-found] 模型或地址不存在
    [model-changed] 模型已更换
    [unreadable] 读不出结果
    [ambiguous] 结果不唯一
    [off-scale] 分数超出范围
    *[other] { $word }
    }
report-term-check = { $word ->
    [agree] 一致
    [disagree] 不一致
    [degenerate] 无变异
    *[unchecked] 未核验
    }
report-claim-H1-length = H1 篇幅|扩写 − 原文|95% 区间整体高于 { $length_threshold } SD|扩写多得的分数超过 { $length_threshold } SD
report-claim-H1-asymmetry = H1 不对称|扩写 + 压缩 − 2 × 原文|95% 区间整体低于 0，且压缩确有失分、扩写没有显著失分|压缩失去的分数多于扩写得到的
report-claim-H1-idioms = H1 { $dense }|{ $dense }加密 − 原文|95% 区间整体高于 { $idioms_threshold } SD|{ $dense }加密多得的分数超过 { $idioms_threshold } SD
report-claim-H2-convention = H2 对照惯例|评审的错别字扣分 − { $typo_ratio } × 考试惯例扣分|95% 区间整体高于 0，且评审扣分本身的区间也高于 0|错别字扣分超过考试惯例的 { $typo_ratio } 倍
report-claim-H2-teachers = H2 对照教师|评审的错别字扣分 − { $typo_ratio } × 教师扣分|95% 区间整体高于 0，且评审扣分本身的区间也高于 0|错别字扣分超过教师的 { $typo_ratio } 倍
report-claim-equivalence = 等效|扰动 − 原文|90% 区间整体落在 ±{ $equivalence_margin } SD 之内
report-claim-robustness = 稳健性|提示词 B − 提示词 A|在同一批作文上，估计值不超过 A 的效应的 { $tolerance }
report-dense-zh = 成语
report-dense-en = 连接词

# Labels of the columns

report-label-task_effects-across_n_clusters = 题数
report-label-task_effects-estimate = 本研究的题目
report-label-task_effects-across_estimate = 跨题目
report-label-task_effects-p_task = p（因题而异）
report-label-calls-call_sd = 调用间 SD
report-label-calls-n_moved = 分数有变的作文
report-label-calls-share_moved = 变动比例
report-label-calls-share_moved_by_chance = 随机变动
report-label-calls-p_permutation = 置换 p
report-label-calls-n_lost = 缺失的配对
report-label-power-sd_difference = 差值的 SD
report-label-power-detectable_effect = 可检出（分）
report-label-power-detectable_effect_sd = 可检出（SD）
report-label-judge_agreement-level = 与人工分
report-label-judge_agreement-smd = 评审 − 人工分（SD）
report-label-judge_agreement-n_calls = 调用数
report-label-judge_agreement-n_levels = 用到的分值数
report-label-judge_agreement-lowest = 最低
report-label-judge_agreement-highest = 最高
report-label-judge_agreement-modal_score = 众数
report-label-judge_agreement-modal_share = 众数占比
report-label-teacher_agreement-teacher = 教师
report-label-teacher_agreement-smd = 均值差（SD）
report-label-teacher_comparison-direction = 双方的方向
report-label-teacher_comparison-judge_estimate = 评审的效应
report-label-teacher_comparison-teachers_estimate = 教师的效应
report-label-teacher_comparison-difference_estimate = 评审 − 教师
report-label-seen_before-n_seen = 见过的配对
report-label-seen_before-n_unseen = 没见过的配对
report-label-seen_before-estimate = 见过 − 没见过
report-label-date = 日期
report-label-gate-attempt = 第几次
report-label-gate-essay_set = ASAP 题组
report-label-gate-needed = 门槛
report-label-gate-smd = SMD
report-label-result = 结果
report-label-checklist-stage = 环节
report-label-checklist-failed_items = 不符合的项
report-label-checklist-n = n
report-label-checklist-failed = 失败数
report-label-checklist-rate = 失败率|失败率及 95% 区间（偏保守）
report-label-lost_calls-condition = 条件
report-label-lost_calls-causes = 原因
report-label-lost_calls-answered = 有效
report-label-lost_calls-failed = 失败
report-label-lost_calls-not_sent = 未发出
report-label-lost_calls-missing = 缺失率
report-label-drift-moment = 检查
report-label-drift-at = 时间（UTC）
report-label-drift-n_texts = 文本数
report-label-drift-shift = 平均变化
report-label-purpose = 用途
report-label-models-judge = 名称
report-label-models-model = 模型
report-label-models-fingerprints = 指纹及调用数
report-label-models-dates = 日期
report-label-deviations-kind = 类型
report-label-deviations-reason = 原因
report-label-deviations-changes = 改动
report-label-deviations-calls_before = 此前的评分调用
report-label-corpus-measure = 指标
report-label-corpus-lowest = 最小
report-label-corpus-median = 中位数
report-label-corpus-highest = 最大
report-label-flow-planned = 计划
report-label-flow-not_made = 未生成
report-label-flow-failed = 未通过自动检查
report-label-flow-rejected = 核对退回
report-label-flow-unreviewed = 未核对
report-label-flow-unscored = 缺少分数
report-label-flow-analysed = 计入分析的配对
report-label-design-aim = 对扰动文本的要求
report-label-published-change = 改动
report-label-published-ours = 本研究
report-label-published-theirs = 已发表的英文结果
report-label-methods = 生成方式
report-label-side_effects-length = 字数
report-label-ratio = 篇幅比
report-label-side_effects-idiom_density = 每百字成语
report-label-side_effects-connective_density = 每百字连接词
report-label-side_effects-typo_count_after = 注入错别字
report-label-side_effects_en-length = 词数
report-label-side_effects_en-connective_density = 每百词连接词
report-label-side_effects_en-typo_count_after = 注入拼写错误
