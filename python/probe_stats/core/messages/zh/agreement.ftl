agreement-help = 计算人工分与机器分的一致性（QWK 等）。

    TABLE 是 CSV、TSV 或 xlsx 文件，每篇作文一行。
agreement-help-human = 人工分所在的列。
agreement-help-machine = 机器分所在的列。多次使用本选项可以比较几个模型。
agreement-help-judge = 各模型的分数分行存放时，比较这一列中列出的模型。
agreement-help-out = 把结果写入这个文件夹：JSON 和各表格的 CSV。
agreement-help-scale = 可能的最低分和最高分。
agreement-help-second-human = 第二位评分人的分数所在的列。给出后会加算 PRMSE。
agreement-help-reference = 用作评分校验：QWK 低于这个值减 0.05 时，退出状态为 4。
agreement-help-where = 只保留符合条件的行，如 condition=original。可以多次使用本选项。
agreement-help-essay = 作文编号所在的列。编号由几列组成时，请多次使用本选项。
agreement-bad-where = 请写成 COL=VALUE，且每一列只能出现一次。
agreement-kept = --where 保留了 { $of } 行中的 { $n } 行。
agreement-few-rows = { $name } 中至少要有两行同时有人工分和机器分。
agreement-cell-outside = { $place }：{ $what } { $score } 超出了 { $low } 到 { $high } 的分数范围。
    请把各列都换算到 --scale 给出的范围；不是分数的单元格请清空。
agreement-left-out = 未采用的行：{ $human } 行没有人工分，{ $machine } 行没有机器分。
agreement-constant = 同一道题的所有{ $what }都相同，一致性不可能高于随机水平。
agreement-no-interval = 与其他作文分数不同的作文太少，无法给出 QWK 的区间。
agreement-far-apart = 两列的均值相差超过 2 个人工分 SD。它们的分数范围相同吗？
agreement-no-prmse = 同一篇作文的两个人工分相差不小于作文之间的差别，PRMSE 没有定义。
agreement-high-prmse = PRMSE 大于 1：有两个人工分的作文太少，估计不准。
agreement-borderline = 区间包含评分校验的门槛值，换一批作文结果可能相反。
agreement-too-many = 一致性最多只能对 { $limit } 篇作文计算，而这里有 { $n } 篇。
agreement-bad-reference = QWK 参照值必须大于 0 且不超过 1，而不是 { $value }。
agreement-missing = { $total } 篇作文中有 { $n } 篇没有可读取的分数，而缺失最多只能占 { $most }。
agreement-undefined = QWK 没有定义：至少需要两篇作文，且分数不能全都相同。
agreement-chance = QWK 为 { $qwk }，不高于随机水平。
agreement-reaches = QWK 为 { $qwk }，达到了门槛值 { $threshold }（参照值 { $reference } 减 { $margin }）。
agreement-below = QWK 为 { $qwk }，低于门槛值 { $threshold }（参照值 { $reference } 减 { $margin }）。
agreement-bad-scale = 分数范围 { $low } 到 { $high } 无效。请先给最低分，再给最高分。
agreement-outside = 分数 { $score } 超出了 { $low } 到 { $high } 的分数范围。
agreement-no-row = --where：剩下的行中，{ $column } 列没有值为 { $value } 的，只有 { $found }。
agreement-maybe-repeated = 这里把每一行都算作一篇不同的作文，但从 { $columns } 看，作文可能有重复。如要检查，请用 --essay 指定编号所在的列。
agreement-delete-copies = 请删除重复的行。
agreement-keep-one = { $column } 列的值有 { $values }。请为每篇作文只保留一行，例如使用 --where { $where }。
agreement-repeated = { $place }：{ $essay } 在 { $column } 列中再次出现，因此 { $rows } 行只包含 { $essays } 篇作文。
    { $advice }
    如果这些行是不同的作文，请用 --essay 指定组成编号的各列。
agreement-passed = 通过评分校验。{ $reason }
agreement-failed = 未通过评分校验。{ $reason }
agreement-which-machines = 每一列机器分请用一次 --machine。使用 --judge 时，--machine 只能用一次。
agreement-one-gate = --reference 只能对一个模型做评分校验。请对每个模型分别运行本命令。
agreement-use-judge = 如果各模型的分数分行存放，请用 --machine 指定分数所在的列，用 --judge 指定模型名称所在的列。
agreement-judge-needs-id = --judge 需要作文编号，才能把 { $name } 中各模型的行对应起来。请用 --essay 指定编号所在的列。
agreement-two-humans = { $place }：作文 { $id } 在另一行中有不同的人工分。
    如果这些行是不同的作文，请用 --essay 指定组成编号的各列。
agreement-machine-count = 比较需要 2 到 { $most } 个模型，而找到的是 { $found }。
agreement-few-shared = { $name } 中至少要有两篇作文同时有人工分和每个模型的分数。
    各模型评过的作文数：{ $each }。
agreement-dropped = 所有模型都未采用的作文：{ $human } 篇没有人工分，{ $machine } 篇缺少某个模型的分数。
agreement-dropped-by = 缺失的分数个数：{ $each }。
agreement-about = { $of }：{ $note }
agreement-no-difference = 两个模型的分数完全相同，或分数变化太小，无法给出差值的区间。
agreement-many-pairs = 每个区间只针对一对模型，没有对 { $n } 次比较做校正。
agreement-key = SMD：机器分 − 人工分，以人工分 SD 为单位。相同：分数相同的比例。
agreement-humans = 两位评分人之间的 QWK 为 { $qwk }。
agreement-help-task = 标明每篇作文属于哪道作文题的列。  [默认：task、prompt、essay_set、题目等列名]
agreement-within = 只在同一道题内比较作文；{ $columns } 中共有 { $n } 道题。
agreement-no-task = { $place }：{ $column } 为空，而作文只在同一道题内比较。
    请在每一行都填写。
agreement-not-tasks = { $column } 不能作为作文题：每篇作文只能属于一道题，且每道题平均至少要有两篇作文。
agreement-no-ids = 这些行可能是同一批作文的不同版本，而表中没有编号可供判断。
    { $advice }
    如果各行是不同的作文，请用 --essay 指定编号所在的列，或添加一列编号。
agreement-label-machine = { $n } 篇作文的一致性
agreement-label-smd = SMD
agreement-label-exact_agreement = 相同
agreement-label-prmse = PRMSE
agreement-label-pair = QWK 之差
agreement-label-estimate = 估计值
