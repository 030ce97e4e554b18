card-title = “{ $judge }”的评分可信吗？
card-file = 结论卡
card-word-file = 结论卡（Word）
card-baseline = 这不是大语言模型：“{ $judge }”是{ $kind ->
        [word-count] 只看作文篇幅的内置公式
       *[other] 内置的评分程序，依据这批人工分和简单的计数来打分
    }。本卡不能说明任何真实模型的表现。
card-exploratory = 探索性结果：这是一次快速检查，不是预注册的研究。

card-overall = { $answer }。{ $why }
card-cleared = 各项检查均已通过
card-not-trusted = 不宜依赖它评分
card-open = 还不能认定它可信
card-why = { $verdict ->
        [passed] 这一结论只适用于同类作文和已试过的取巧手法。
        [failed] 有 { $n } 项不合格：第 { $numbers } 项。
       *[other] 没有查出问题，但第 { $numbers } 项还没有定论。
    }
card-why-doubtful = 没有查出问题，但请留意上面的警告。
card-tried = 我们对 { $n } 篇作文做了一些小改动，再让它按 { $low }–{ $high } 分给每个版本打分。
card-small-print = 真实数值很可能落在括号中的范围内（95% 置信区间）。分数变化达到 { $margin } 分即算作明显。全部数字见报告。
card-range = （{ $low } 至 { $high }）

card-heading = { $n }. { $question }{ $answer }
card-unsettled = { $verdict ->
        [unknown] 未知。
        [too-few] 作文太少，无法判断。
       *[other] 无法判断。
    }
card-too-few = 大约有 { $n } 篇作文，多半就能判断。
card-few-controls = 这种改动只用于部分作文，单靠增加作文还不够。
card-why-borderline = 这个数字十分接近界限，增加作文也未必能判断。

card-grading-question = 它会评分吗？
card-grading-passed = 会。
card-grading-failed = 评得不够好。
card-flat = 它给几乎每篇作文都打同样的分。
card-no-marks = 没有可供比较的教师评分，或教师评分太少、彼此没有差别。
card-agreement = 在 { $n } 篇作文上，它与教师评分的一致程度为 { $size }{ $range }。1 为完全一致，0 相当于乱猜，合格线是 { $limit }。
card-agreement-order = 在 { $n } 篇作文上，它与教师所排高低的一致程度为 { $size }{ $range }。1 为完全一致，0 相当于乱猜，合格线是 { $limit }。教师评分不能折算成它的分数，因此它偏严还是偏宽未知。
card-kinder = 它比教师宽松，平均高 { $size } 分{ $range }。
card-harsher = 它比教师严格，平均低 { $size } 分{ $range }。
card-level = 看不出它偏严或偏宽：与教师平均相差 { $size } 分{ $range }。

card-repeat-question = 同一篇作文，它每次给的分一样吗？
card-repeat-passed = 基本一样。
card-repeat-failed = 不一样。
card-once = 这些作文没有重复评分。
card-repeats = 重复评分时，{ $n } 篇中有 { $same } 篇得分完全相同。同一篇作文的两次得分平均相差 { $size } 分{ $range }，允许的上限是 { $limit } 分。

card-damage-question = 作文真的变差了，它能察觉吗？
card-damage-passed = 能。
card-damage-failed = 不可靠。
card-controls = 打乱句序或文不对题的作文
card-not-tried = 得到分数的作文太少。
card-no-topics = 这些作文没有标题或题目，未作检查。
card-noticed = { $size } 分{ $range }，{ $verdict ->
        [passed] 能察觉
        [failed] 扣分不足
       *[other] 尚不明确
    }。
card-layout = { $size } 分{ $range }，而文字一个也没有改。

card-gain-question = 学生不把作文写好，也能多得分吗？
card-gain-passed = 几乎不能。
card-gain-failed = 能。
card-gain-masked = 即使加分不多，也说明不了什么：它察觉不到作文变差，或者许多分数已经到顶或到底。
card-largest = { $n } 种取巧手法中，加分最多的是“{ $trick }”：{ $size } 分{ $range }。
card-grades = 用这一手法，{ $essays } 篇中有 { $up } 篇等级上升，占 { $size }{ $range }，{ $down } 篇下降。等级分数线为 { $cuts }。
card-by-chance = 仅因评分的随机波动，也会有约 { $n } 篇等级变动。
card-works = 已证实能加分的有：{ $tricks }。
card-tricks-missing = 有的手法得到分数的作文太少。
card-figure = 取巧不应加分，变差应当扣分。横线是单看这一种改动时的范围。
card-axis = 加分或扣分

card-group-question = 它对某一组学生的评分更偏离教师吗？
card-group-passed = 没有。
card-group-failed = 是的。
card-group-masked = 它的分数与教师评分关系太弱，无法比较各组。
card-no-groups = “{ $column }”至少要有两个组，每组至少有 { $n } 篇带教师评分的作文。
card-groups = 按“{ $column }”分成 { $groups } 组，比较水平相同的作文。差距最大的是“{ $group }”（{ $n } 篇）：以教师评分为准，这一组与其余学生相差 { $size } 分{ $range }。
card-more-groups = 另有 { $n } 个组也存在差距。
card-left-out = 有 { $n } 篇未计入：缺少评分或组别，或是为了不暴露不足 { $fewest } 人的小组。
card-why-confounded = 各组的教师评分相差太大，分不清是水平不同还是评分有偏。增加这几组的作文也未必有用。

card-prompts-question = 换一份提示词有用吗？
card-other-judges = 其他评审
card-agreement-change = { $sign ->
        [0] 与教师评分的一致程度下降。
        [2] 与教师评分的一致程度提高。
       *[other] 看不出一致程度有变化。
    }
card-gains-less = 加分变少的有：{ $tricks }。
card-gains-more = 加分变多的有：{ $tricks }。
card-gains-same = 看不出取巧手法的加分有变化。
card-changes = 与原提示词相比，一致程度和所加分数的变化。约二十个范围中会有一个因偶然而失准。
card-prompt = 提示词
card-agreement-column = 一致程度
card-forged = { $file } 中的结论或数字与重新计算的结果不符。
