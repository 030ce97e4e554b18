question-title-judge_differences = 评审间差异：该评审的效应减去另一评审的效应，单位为分。
question-title-contrasts = 计划比较，单位为分。
question-title-by = 各水平上的效应，单位为分。
question-title-moderators = 效应如何变化：数值每增加一个单位的变化，或两个水平之差。
question-title-dose = 剂量反应：剂量每增加一个单位的分数变化。曲率是剂量平方项的系数。
question-title-flips = 等级变动：越过分数线的作文比例。“随机变动”是仅凭调用间的波动就会改变等级的比例。
question-title-ordinal = 次要分析：有序模型（仅用 R）。效应是同一篇作文得到更高分数的对数优势比。
question-title-bayes = 次要分析：贝叶斯自助法，单位是分。t 是阈值。
question-title-variance = 次要分析：基准条件分数的方差分解。
question-title-bands = 次要分析：按人工分分段的效应。各分数段之间不做检验。
question-axis-judge_differences = 效应之差（分）及 95% 置信区间
question-axis-contrasts = 分数及 95% 置信区间
question-axis-by = 分数变化及 95% 置信区间
question-axis-moderators = 效应的变化及 95% 置信区间
question-axis-dose = 平均分数变化
question-axis-flips = 等级有变的作文（%）及 95% 置信区间
question-slope = 斜率 { $slope } { $ends }
question-added = { $column }（减去基准条件的值）
question-flip-labels = 升级|降级|随机变动（升降各半）
question-left-out = { $table } 表中没有 { $rows } 的结果，因为具备所需分数的作文或组太少。
question-one-judge = --compare-judges 至少需要两个评审，而表中只有一个。
    如果有一列是评审的名称，请用 --judge 指明。
question-contrast-long = 比较式 { $text } 太长，最多 { $limit } 个字符。
question-contrast-twice = 有两项比较都叫 { $name }。请分别命名。
question-contrast-form = 比较式 { $text } 不是各条件的加权和。
    请写成 'NAME=expand+compress-2*original' 的形式，只用 + - * / 和括号。表中的条件有：{ $conditions }。
question-contrast-sum = 比较 { $name } 的权重之和为 { $total }，而权重之和必须为 0。
    否则它衡量的是作文本身的好坏，而不是分数的变化。请减去基准条件，如 'expand+idioms-2*original'。
question-own-score = { $column } 是评审自己打的分数。碰巧得了高分的作文会显得失分更多（均值回归）。
    请改用不出自该评审的指标，如人工分。
question-by-left-out = 没有给出 { $judges } 按 { $column } 划分的效应，因为这一列就是它们在基准条件下打的分数，均值回归会被误当成效应。
question-by-risk = { $column } 对作文的排序与 { $judges } 在基准条件下的分数相同。如果这一列是由该分数得来的，看到的效应可能只是均值回归。
question-by-baseline-value = 同一篇作文各文本的 { $column } 不同，--by 使用基准条件下的值。
question-by-blank = 有 { $n } 篇作文的 { $column } 为空，未计入按这一列划分的效应。
question-by-levels = --by 的列须有 2 至 { $most } 个不同的取值，或是有变化的数值。{ $column } 有 { $n } 个。
question-by-cluster = { $column } 的每个水平都只出现在 { $cluster } 的一个取值中，无法估计跨组的效应。
    要比较各水平，请去掉 --cluster。
question-two-values = 作文 { $essay } 的同一个文本有两个不同的 { $column } 值。
    这一列描述的是文本，对各评审、各次调用都应相同。
question-dose-constant = { $column } 的值始终与基准条件相同，不能作为剂量。
    --dose 需要长表，作文的每个文本各有一个剂量值。
question-dose-conditions = { $column } 的斜率依据的是该值与基准不同的条件：{ $names }。前提是这些条件之间没有其他影响分数的差别。
question-dose-bends = { $judges } 对 { $column } 的反应不是直线。斜率是这些剂量上的平均值，不适用于其他剂量。
question-cuts-form = --cuts 应给出各较高等级的最低分，如 36,48。{ $given } 不是一组数字。
question-cuts-outside = 分数都在 { $low } 至 { $high } 之间，没有作文能越过分数线 { $cuts }。

question-label-status = 性质
question-label-other = 减去
question-label-judge_differences-estimate = 差值|效应之差
question-label-contrast = 比较
question-label-contrasts-estimate = 分数
question-label-level = 水平
question-label-term = 项
question-label-moderators-estimate = 效应变化
question-label-column = 剂量
question-label-unit = 单位
question-label-slope = 斜率|每单位的分数变化
question-label-curvature = 曲率
question-label-p_curvature = p|p（曲率）
question-label-share_up = 升级
question-label-share_down = 降级
question-label-share_by_chance = 随机变动
question-label-n_levels = 等级数
question-label-log_odds = 对数优势比
question-label-bayes-estimate = 效应|效应 [95% HDI]
question-label-bayes-estimate_interval = 95% HDI
question-label-p_positive = P(> 0)
question-label-threshold = t
question-label-p_gain = P(≥ t)
question-label-p_loss = P(≤ −t)
question-label-source = 来源
question-label-variance = 方差
question-label-share = 占比
question-label-band = 分数段

question-help-compare_judges = 估计每两个评审的效应相差多少。
question-help-contrast = 一项计划比较，如 'asymmetry=expand+compress-2*original'。可多次使用。
question-help-by = 估计这一列各水平上的效应，以及效应如何随之变化。可多次使用。
question-help-dose = 估计这一列（如错别字数）每增加一个单位，分数变化多少。
question-help-cuts = 统计越过这些等级分数线的作文，如 36,48。
question-help-ordinal = 次要分析：有序模型。
question-help-bayes = 次要分析：贝叶斯自助法。
question-help-variance = 次要分析：方差分解。
question-help-bands = 次要分析：按人工分分段的效应。

question-prereg-judge_differences = **评审间差异**：对每两个大模型评审、每种扰动，估计它们在同一批作文上的效应之差。
question-prereg-dose = **剂量曲线**（{ $conditions }）：按设定的剂量，估计每增加{ $unit }的分数变化，并检验曲率。
question-prereg-flips = **等级变动**：越过等级分数线而升级或降级的作文比例。分数线为 { $cuts }。
question-prereg-contrasts = **计划比较**：{ $text }

question-report-judge_differences-title = 评审间差异
question-report-judge_differences-none = 本研究没有比较各评审。这项分析需要至少两个大模型评审。
question-report-judge_differences-lead = 同样的改动，在不同评审那里得失的分数一样吗？配对 t 检验的 p 值按评审两两比较的次数校正后仍小于 0.01，才称为“明显不同”。
question-report-judge_differences-alike = 在各种扰动上，都未发现评审之间明显不同。这不等于它们相同；差异可能有多大，可从置信区间看出。
question-report-judge_differences-caption = 前一个评审的效应减去后一个的效应，只用两者都评过的作文；单位为分，方括号内为 95% 置信区间。Holm 校正在同一对评审的各扰动之间进行。
question-report-dose-title = 剂量曲线
question-report-dose-figure = 剂量曲线：{ $conditions }
question-report-dose-none = 本研究没有拟合剂量曲线。这项分析需要同一种扰动至少有两个剂量（如两种错别字密度）。
question-report-dose-lead = 改动每多一点，分数变多少？这里的剂量是给每篇作文设定的剂量，不是事后实测的；改写稿的实际改动可能略有出入（见“{ $section }”）。每条曲线只用原文和同一种扰动，不含对照条件和提示词 B。图中圆点是平均分数变化，直线的斜率是拟合值。
question-report-dose-slope = 每增加{ $unit }，分数变化 { $slope } 分（{ $judge }）。
question-report-dose-unclear = 未能证明分数随剂量升降：每增加{ $unit }，分数变化 { $slope } 分（{ $judge }）。
question-report-dose-bends = 曲线有弯曲（p { $p }），因此斜率只是这些剂量上的平均值。
question-report-dose-straight = 未能证明曲线有弯曲（p { $p }）。
question-report-dose-untested = 现有分数无法检验曲线是否弯曲。
question-report-dose-axes = 增加的剂量（1 = { $unit }）|平均分数变化
question-report-dose-caption = 方括号内为 95% 置信区间。曲率是剂量平方项的系数：小于 0 表示曲线向下弯，大于 0 表示向上弯。
question-report-flips-title = 等级变动
question-report-flips-figure = 等级有变的作文（分数线 { $cuts }）
question-report-flips-none = 本研究没有设定等级分数线，因此没有统计等级的变动。
question-report-flips-lead = 学生的等级会不会变？等级按同一评审各次调用的平均分划定，因此不合并评审。恰好在分数线上的，算较高的等级。
question-report-flips-of = { $judge }（分数线 { $cuts }）
question-report-flips-most = 等级变动比例最高的是“{ $condition }”，{ $n } 篇中 { $up } 篇升级，{ $down } 篇降级。
question-report-flips-nobody = 在各种扰动下，都没有作文改变等级。
question-report-flips-caption = 越过分数线（{ $cuts }）的作文比例，方括号内为偏保守的 95% 置信区间。“随机变动”是仅凭调用间的波动就会升级或降级的比例。
question-report-contrasts-title = 计划比较
question-report-contrasts-none = 本研究没有设定扰动之间的计划比较。
question-report-contrasts-lead = 计划比较是同一篇作文在几个条件下分数的加权和，只用在这些条件下都有分数的作文。
question-report-contrasts-caption = 方括号内为 95% 置信区间。Holm 校正在同一评审的各项比较之间进行，事后增加的比较另成一组。
