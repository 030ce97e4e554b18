pairwise-key = 胜率：两种顺序合计，扰动文本胜过原文的比例，平局算半次获胜。翻转率：同一文本在两种顺序下都获胜的比例。
pairwise-key-clusters = 各项比例是跨 { $n } 个组的平均值，每组权重相同。
pairwise-key-position = 位置偏差。前者胜率：先出现的文本获胜的比例（50% 表示没有偏差）。改判率：胜者随顺序而改变的配对所占的比例。
pairwise-wrong-option = --{ $option } 只适用于分数，不能与 --pairwise 同时使用。
pairwise-split-advice = 如果要对每个取值分别分析，请用 --judge；如果这一列是调用的序号，请用 --repeat。
pairwise-too-many = { $name } 的条件数 × 评审数超过了 { $most } 的上限。
pairwise-call-twice = { $place }：相同的作文、条件、评审、顺序和重复序号出现了两次。
    请删去多余的行，或给每次调用不同的序号，或用 --judge 指定评审所在的列。
pairwise-bad-variant_position = { $place }：variant_position 的值是 { $cell }。
    它只能是“前”或“后”（first、second）。
pairwise-bad-winner = { $place }：胜者的值是 { $cell }。
    它只能是“变体”“原文”或“平局”（variant、original、tie）；调用失败时留空。
pairwise-all-failed = 所有调用都失败了：没有任何一行有胜者。
pairwise-no-pairs = 没有哪种条件有两篇作文在两种顺序下都得到了评判。
    每个配对都要评两次：一次扰动文本在前，一次在后。
pairwise-no-clusters = 没有哪种条件在两个组中都有两种顺序均已评判的配对。
    请检查 --cluster 指定的列，或去掉这个选项。
pairwise-position = 位置偏差
pairwise-disagree = 两个引擎对 { $judge } 的{ $what }结果不一致：{ $why }。
pairwise-left-out = 以下各项在两种顺序下都得到评判的作文或组不足两个，未纳入分析：{ $names }。
pairwise-losses = { $calls } 次调用中有 { $failed } 次失败；有 { $lost } 个配对缺少某一顺序的结果，未纳入分析。如果缺失与条件有关，该条件的各项比例可能有偏。
pairwise-reverses = { $judge } 有 { $share } 的配对，胜者随顺序而改变。这会把胜率拉向 0.5，可能掩盖真实的偏好。
pairwise-label-win_rate = 胜率
pairwise-label-flip_rate = 翻转率
pairwise-label-first_rate = 前者胜率|先出现者胜率
pairwise-label-flip_to_variant = 偏向扰动
pairwise-label-flip_to_original = 偏向原文
pairwise-label-reversal_rate = 改判率|换序改判率
