question-title-judge_differences = 评审间差异：该评审的效应减去另一评审的效应，单位为分。
question-title-contrasts = 计划比较，单位为分。
question-title-by = 各水平上的效应，单位为分。
question-title-moderators = 效应如何变化：数值每增加一个单位的变化，或两个水平之差。
question-title-dose = 剂量反应：剂量每增加一个单位的分数变化。曲率是剂量平方项的系数。
question-title-flips = 等级变动：越过分数线的作文比例。“随机变动”是仅凭调用间的波动就会改变等级的比例。
question-header-judge_differences = 条件|减去|篇数|差值|95% 置信区间|p|Holm p|双引擎
question-header-contrasts = 比较|篇数|分数|95% 置信区间|p|Holm p|双引擎
question-header-by = 条件|水平|篇数|分数变化|95% 置信区间|p|双引擎
question-header-moderators = 条件|项|篇数|效应变化|95% 置信区间|p|Holm p|双引擎
question-header-dose = 剂量|篇数|斜率|95% 置信区间|p|曲率|p|双引擎
question-header-flips = 条件|篇数|升级 %|95% 置信区间|降级 %|95% 置信区间|随机变动 %|双引擎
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
