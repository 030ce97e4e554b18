power-stale-calls = 有 { $n } 次预实验调用是在修改设计之前进行的，未予采用。如需重做，请运行：probe-stats score --pilot
power-help = 计算统计功效、样本量和最小可检测效应。

    给出 --sd 或 --correlation 时按公式计算，--effect 的单位与 --sd 相同。给出 --pilot 或在研究文件夹中运行时，离散程度取自预实验，--effect 以人工分 SD 为单位。从 --essay 到 --sheet 的选项指定如何读取预实验表格，用法与 `fit` 相同。
power-help-effect = 要检出的效应。  [默认：0.2]
power-help-sd = 同一篇作文在两种条件下分数之差的 SD。  [默认：1]
power-help-correlation = 同一篇作文两个分数的相关系数。此时 --sd 指分数本身的 SD。
power-help-n = 计划的作文数。  [默认：100，或已冻结样本的篇数]
power-help-comparisons = 按这么多种条件做 Holm 校正。  [默认：1，或预实验、研究中的条件数]
power-help-alpha = 双侧显著性水平。  [默认：0.05]
power-help-target-power = 要达到的统计功效。  [默认：0.8]
power-help-pilot = 预实验的分数表，用来估计离散程度和做模拟。
power-help-study = 使用这项研究的预实验。  [默认：当前文件夹]
power-help-human-sd = 人工分 SD。  [默认：研究中的值，或 human_score 列的 SD]
power-help-sizes = 要模拟的作文数。
power-help-simulations = 每个样本量模拟的研究次数。  [默认：200]
power-help-every-contrast = 模拟所有评审和条件，而不只是所需作文最多的那一组。
power-help-cost-per-essay = 一篇作文全部调用的费用。  [默认：取自预实验的 cost 列]
power-help-seed = 模拟的随机种子。  [默认：1，或研究中的值]
power-help-jobs = 进程数。  [默认：每个 CPU 核心一个]
power-help-out = 把结果写入这个文件夹：JSON，有预实验时还包括表格和功效曲线（SVG）。
power-help-teachers = 由人担任的评审。样本量不由他们决定。
power-bad-sizes = { $text } 不是一串整数。正确的写法如 50,100,200。
power-needs-pilot = --{ $option } 需要与 --pilot TABLE 或一项研究一起使用。
power-spread-twice = --{ $option } 不能与 --pilot 或 --study 同时使用，因为离散程度已由预实验给出。
power-bad-sd = SD 必须大于 0，而不是 { $value }。
power-bad-correlation = 相关系数必须不小于 -1 且小于 1，而不是 { $value }。
power-bad-effect = 效应必须是大小正常的数字，而不是 { $value }。
power-bad-n = n 必须是 2 到 { $limit } 的整数，而不是 { $value }。
power-bad-comparisons = 比较次数必须在 1 到 1,000 之间，而不是 { $value }。
power-bad-alpha = 显著性水平必须在 0.000001 到 0.5 之间（如 0.05），而不是 { $value }。
power-bad-target = 目标功效必须大于显著性水平且不超过 0.9999（如 0.8），而不是 { $value }。
power-too-few-for-test = 公式针对的是 t 检验。作文少于 { $n } 篇时，无论效应多大，置换检验都达不到这个显著性水平。
power-which-sd = 这里把 { $sd } 当作差值的 SD。如果它是分数本身的 SD，那么只有当同一篇作文两个分数的相关系数达到约 { $r } 时，{ $n } 篇作文才够用。参看 --correlation 和 --pilot。
power-no-human-sd = 预实验中没有人工分，或人工分全都相同，无法把 0.2 个人工分 SD 换算成分数。
    请给出 --human-sd，或以分为单位给出 --effect。
power-no-spread = 预实验中没有哪一组评审和条件有 { $n } 个完整配对，无法估计离散程度。
    请给更多作文评分，或改用 --sd 给出离散程度。
power-controls = 样本量不由教师和传统评分器决定：{ $judges }。
power-simulating = 正在模拟 { $runs } 次研究，每次 { $n } 篇作文：{ $of }
power-many-sizes = 最多可以给出 { $most } 个样本量，每个在 2 到 { $limit } 篇之间。
power-bad-simulations = 模拟次数必须在 1 到 { $limit } 之间。
power-bad-human-sd = 人工分 SD 必须大于 0，而不是 { $value }。
power-bad-cost = 每篇作文的费用必须大于或等于 0，而不是 { $value }。
power-cost-cell = 费用请不要带货币符号，或改用 --cost-per-essay。
power-steps = 样本量由 { $of } 决定。这里假定其分数以 { $step } 分为步长变动：效应使一部分作文比其他作文多变动一步，在预实验本身的离散程度之外又增加了变异。步长更大的评审需要更多作文。
power-few-pairs = 无法为 { $of } 计算样本量，因为至少需要 { $n } 个完整配对。
power-none-moved = 在 { $of } 中，没有一篇作文的分数发生变化。因此步长取自该评审各分数之间的间隔，算出的样本量只是最低限度。建议采用保守样本量。
power-few-essays = 作文少于 { $n } 篇时，公式可能高估功效。请以模拟结果为准。
power-lost = 预实验的 { $total } 个配对中缺失了 { $n } 个。公式只计完整配对；模拟则像预实验一样会缺失配对。
power-failed = { $total } 次模拟拟合中有 { $n } 次失败。它们既不算检出，也不算漏检。
power-pairwise = 这项研究采用成对比较，而公式针对的是绝对分数。
power-no-pilot = 还没有做预实验，SD 取 1 只是猜测。请运行：probe-stats score --pilot
power-rewriting = 费用已包含改写，每篇作文 { $cost }。
power-lacks = 预实验中没有 { $names }，所以样本量和费用都没有把它们算在内。
power-over-budget = 有些样本量的费用超过了预算中剩余的 { $left }。
power-amount = { $figure } { $unit ->
    [points] 分
    *[other] 个人工分 SD
    }
power-settings = 效应为 { $effect }，差值的 SD 为 { $sd }，双侧显著性水平为 { $alpha }{ $holm }。
power-holm = {" "}/ { $n }（Holm 校正最严格的一步）
power-over = 超过 { $limit }
power-header = 按公式计算|数值
power-rows = { $n } 篇作文的统计功效|功效达到 { $target } 所需的作文数|{ $n } 篇作文的最小可检测效应
power-lead = 样本量由所需作文最多的那一组评审和条件决定。
power-human-sd = 1 个人工分 SD 等于 { $sd } 分。
power-header-contrasts = 条件|评审|配对数|有变动|步长|SD|{ $n } 篇的功效|所需篇数|保守篇数
power-key = 步长：分数每次变动的分值。SD：加入效应之前，预实验中差值的 SD。保守篇数：SD 取其 80% 置信上限时所需的作文数。
power-title-curve = 模拟的统计功效（每个样本量 { $runs } 次研究）：{ $of }
power-header-curve = 作文数|功效|95% 置信区间|失败|调用数
power-cost = 费用
power-cost-in = 费用（{ $currency }）
power-plot-axes = 作文数|模拟的统计功效及 95% 置信区间
power-old-pilot = 预实验已全部过时，SD 取 1 只是猜测。
