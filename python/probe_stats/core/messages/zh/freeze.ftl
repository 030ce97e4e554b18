freeze-missing = 样本还没有冻结。请先冻结。
freeze-no-essays = 这项研究里还没有作文。请先导入。
freeze-already = 已经冻结了 { $frozen } 篇作文。可以改抽 { $n } 篇来替换它们。
freeze-new = 已冻结 { $n } 篇作文（随机种子 { $seed }）。
freeze-same = 冻结的 { $n } 篇作文与之前相同（随机种子 { $seed }）。
freeze-sd = 人工分 SD：{ $sd } 分（分数范围 { $scale }），来源：{ $source }。
freeze-few = { $n } 篇作文少于研究方案要求的 { $protocol } 篇，较小的效应可能检不出来。
freeze-flagged = { $total } 篇作文中，有 { $n } 篇因重复或为空而没有参加抽样。
freeze-piloted = { $total } 篇作文中，有 { $n } 篇因参加过预实验而没有参加抽样；也可以选择保留它们。
freeze-short = 为了凑足样本，用到了很短的作文：{ $essays }。
freeze-cannot-draw = 无法抽取 { $n } 篇的样本：样本至少要有 2 篇，而可用的作文有 { $usable } 篇。
freeze-import-more = 请导入更多作文，或减少篇数。
freeze-declare-scale = 如果这些分数本来就在 { $min }–{ $max } 的范围上，请注明这个范围重新导入，再冻结一次。
freeze-other-scale = human_sd = { $sd } 是按分数范围 { $old } 设定的，换算到 { $new } 应为 { $same }。
    请修改 human_sd，除非 { $sd } 对 { $new } 来说是对的。
freeze-unknown-scale = { $essays } 的人工分是在改动分数范围前后导入的，从记录中看不出它们的分数范围。
    请注明分数范围重新导入。
freeze-outside = 人工分从 { $low } 到 { $high }，超出了研究的分数范围 { $scale }。
    请改正研究的分数范围，或注明它们自己的范围重新导入。
freeze-changed = 冻结样本之后，分数范围、human_sd 或人工分有改动。
    请再冻结一次，用同一批作文重新计算人工分 SD。
freeze-few-scores = 无法计算人工分 SD：{ $n } 篇作文中只有 { $scored } 篇有人工分。
    { freeze-get-sd }
freeze-same-scores = 无法计算人工分 SD：样本中每篇作文的分数都相同。
    { freeze-get-sd }
freeze-few-levels = 无法计算人工分 SD：人工分只有 { $levels } 个等级，不足以得出 { $scale } 分数范围上的 SD。
    { freeze-get-sd }
freeze-get-sd = 请先请教师给样本评参考分，或自己设定人工分 SD。
freeze-reserve = 另有 { $n } 篇候补：扰动文本失败或被退回时，它们按固定顺序递补进样本。
freeze-few-reserves = 候补作文通常留 { $wanted } 篇，现在只剩 { $n } 篇，扰动文本失败或被退回后样本可能不够。可以再导入一些作文并重新抽样，也可以到时重新生成这些文本。
freeze-cannot-reserve = 无法抽取 { $n } 篇候补：样本之外只剩 { $left } 篇作文。
    请导入更多作文，或减少候补的篇数。
freeze-reserve-already = 已经有 { $frozen } 篇候补作文。可以改抽 { $n } 篇来替换它们。
freeze-reserve-cost = 如果 { $n } 篇候补作文全部用上，大约还要多花 { $cost } { $currency }。
