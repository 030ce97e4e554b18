gate-help = 用 ASAP 训练集里的人工分对大模型评审做评分校验。

    评审在留出集上的 QWK 不低于参照值减 0.05 即为通过，否则退出状态为 4。在留出集上的每次尝试都会记录并写进报告，所以请先用 --development 调好提示词。
gate-help-development = 使用专供调试提示词的开发集，不作通过与否的结论。
gate-help-judge = 只校验这个评审。可以多次使用本选项。
gate-not-applicable = 不需要评分校验：它只适用于给出绝对分数的大模型评审。
gate-title = ASAP 第 { $set } 题组，{ $split ->
    [development] 开发集
    *[other] 留出集
    }
gate-remarks = { $judge }：{ $remarks }
gate-failures = 失败的调用：{ $causes }。
gate-attempts = 该评审在留出集上已有 { $n } 次尝试记录。
gate-advice = 有评审没有通过评分校验。请通过试做改进提示词，或换一个模型。
    如果都不行，研究方案的备用方案是改用成对比较。
gate-unfinished = 调用尚未全部完成，运行就停止了。
gate-lowered = { $judge } 已按 { $key } = { $value } 做过评分校验，调用之后不能再调低。
    请把它改回去，然后通过试做改进提示词、换一个模型，或改用成对比较。
gate-barred-not-run = { $judge } 还没有做评分校验。
gate-barred-failed = { $judge } 没有通过评分校验。
gate-barred-changed = { $judge } 需要重新校验，因为上次校验之后，它的设置、提示词或 [gate] 有改动。
gate-take = 请对评审做评分校验。
gate-no-set = { $place }：作文 { $name } 缺少 essay_set。
gate-twice = { $place }：作文 { $name } 出现了两次。
gate-bad-essay = { $place }：第 { $set } 题组的作文必须有正文，且 domain1_score 在 { $low } 到 { $high } 之间。
    请使用未经改动的 ASAP 训练集文件。
gate-too-long = { $place }：作文 { $name } 超过了 { $limit } 个字符的上限。
gate-empty-set = { $file } 里没有 [gate] 指定的第 { $set } 题组的作文。
gate-too-few = { $split } 部分需要 { $needed } 篇作文，而这个文件只能提供 { $n } 篇。
    请使用完整的 ASAP 文件，或调低篇数。
