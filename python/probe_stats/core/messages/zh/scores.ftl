scores-of-trait = { $name }（维度 { $trait }）
scores-flag-baseline = --baseline（如果条件都写在同一列里，则去掉 --wide）
scores-flag-condition = --condition（如果每种条件各占一列，则加上 --wide）
scores-flag-score = --score（如果每位评审各占一列，则每列写一次；如果评审给出的是胜者，则加上 --pairwise）
scores-failed-call = 如果这次调用失败了，请把单元格留空。
scores-wide-advice = 使用 --wide 时，其余每一列都必须是某种条件的分数。
scores-ignored-column = { $column } 列不像是某种条件的分数，已忽略。
scores-column-twice = { $name } 中有两列都叫 { $column }。
    请把重复调用各写一行，并在 repeat 列中编号。
scores-typo-count = { $place }：错别字数 { $value } 不是非负整数。
    如果不知道个数，请把单元格留空。
scores-averaged = 作文、条件和评审都相同的行已当作重复调用取平均{ $despite }。如果它们来自不同的评审，请用 --judge 指定那一列。
scores-despite = （尽管它们的 { $columns } 列不同）
scores-call = { $place }：作文 { $essay } 在条件 { $condition } 下的重复序号 { $value } 出现了两次
scores-call-twice = { scores-call }。
    请删去多余的行，或给每次调用不同的序号，或用 --judge 指定评审所在的列。
scores-judges-call-twice = { scores-call }（评审 { $judge }）。
    请删去多余的行，或给每次调用不同的序号。
scores-off-scale = { $place }：分数 { $value } 超出了 { $low } 至 { $high } 的分数范围。
    请用 --scale 给出评审实际使用的分数范围。{ scores-failed-call }
scores-scales-apart = { $low } 的所有分数都低于 { $high } 的所有分数。如果两者的分数范围不同，请忽略“{ $pool }”的各行。
scores-two-human = { $place }：作文 { $value } 有两个不同的人工分。
    每篇作文只能有一个人工分，即原文的分数。
scores-no-such-judge = { $flag }：没有名为 { $label } 的评审。现有的评审是 { $known }。
scores-no-such-condition = { $flag }：没有名为 { $label } 的条件。可选的有 { $known }。
scores-too-many = { $name } 有 { $conditions } 种条件、{ $judges } 个评审和 { $essays } 篇作文。条件数 × 评审数不能超过 { $most_effects }，作文数 × 条件数 × 评审数不能超过 { $most_cells }。
scores-two-baselines = { $name } 中同时有 "original" 和 "原文"。现有的条件是 { $conditions }。
    请用 --baseline 指定基准条件。
scores-no-baseline = { $name } 中没有名为 "original" 或 "原文" 的基准条件。现有的条件是 { $conditions }。
    请用 --baseline 指定基准条件。
scores-only-baseline = { $name } 中只有基准条件 { $baseline }，没有可比较的条件。
scores-none = { $name } 中没有任何一行有分数。
scores-one-essay = { $name } 中只有一篇作文。估计效应至少需要两篇。
scores-pool-name = { $name }：评审名 { $judge } 已用于合并结果。请给这个评审改名。
scores-two-clusters = { $place }：作文 { $essay } 在 { $column } 列有两个不同的值。
    每篇作文只能属于一个组。
scores-one-cluster = { $column } 列只有一个取值，无法估计跨组的效应。
    去掉 --cluster 即可得到这一组内的效应。
scores-split = { $name }：作文、条件和评审都相同的行在 { $column } 列（{ $values }）上不同，因此不能当作重复调用取平均。
scores-split-advice = 请说明这一列的含义：如果是评审，用 --judge；如果要对每个取值分别分析，用 --trait；如果是调用的序号，用 --repeat。
