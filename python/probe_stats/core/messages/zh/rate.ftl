rate-help = 请教师对一部分样本做盲评。
rate-export-help = 为每位教师的每一轮生成一个离线页面或工作簿。
rate-export-help-n = 评多少篇作文。  [默认：按 study.toml]
rate-export-help-conditions = 除原文外，只评这些条件。
rate-export-help-teachers = 教师人数。
rate-export-help-reference = 为 `corpus freeze` 已经或将要抽到的原文收集人工分。
rate-export-help-language = 评分表的语言。
rate-export-help-out = 存放评分表的文件夹。  [默认：研究的 forms/]
rate-export-help-replace = 重新选取作文和条件。
rate-import-help = 记录 FILES 里的分数：页面保存的 .csv 文件，或填好的工作簿。

    一轮没有评完也可以导入。是哪位教师的分数，可以从编码看出。
rate-import-help-as-latest = 与已有的记录不同时，以这个文件为准。
rate-import-help-model-labelled = 这些分数是模型给的，不是教师给的。
rate-exported = { $n } 篇作文，条件：{ $conditions }。
rate-forms = { $teacher }：{ $n } 篇文本，分 { $sittings } 轮，按每篇 { $each } 分钟算约需 { $hours } 小时。
rate-form = { $teacher }，第 { $sitting } 轮（{ $n } 篇）
rate-keep-blind = 每次只发一轮，各轮相隔几天，不要透露文章被改动过。
rate-next = 收回分数后请导入。
rate-reference-conditions = 参考分只评原文。请去掉 --conditions。
rate-will-replace = 这些评分表的分数收回后会取代它们。
rate-old-form = { $old } 是以前导出的，请改发 { $new }。
rate-unknown = 教师无法评 { $given }：study.toml 里的条件是 { $names }。
rate-no-condition = 除原文外，请至少指定一个让教师评分的条件。
rate-lack = { $total } 篇作文中，只有 { $ready } 篇在 { $conditions } 的每个条件下都有核对通过的扰动文本
rate-too-few = 教师应评 { $n } 篇作文，但 { rate-lack }。
    请先完成核对，或减少篇数、条件。
rate-fewer = 参加盲评的作文不足 { $n } 篇：{ rate-lack }。
rate-forms-out = 已经发出了 { $n } 篇作文在 { $conditions } 条件下的评分表。
    如果要改选，请{ rate-start-again }
rate-text-gone = 教师要评的作文 { $essay } 已经没有核对通过的 { $condition } 文本。
    请重新生成并核对一篇，或者{ rate-start-again }
rate-start-again = 重新选取作文。已经收回和以后收回的分数仍然有效。
rate-imported = { $file }：记录了 { $n } 个分数，{ $same } 个已有记录，{ $missing } 个未评。
rate-label-teacher = 教师
rate-label-purpose = 评分表
rate-label-open_sittings = 未完成的轮次
rate-label-scored = 已评
rate-purpose-blind = 盲评
rate-purpose-reference = 参考分
rate-none-open = 无
rate-no-key = 研究里没有 { $file }，所以无法识别编码。
    请生成评分表；如果已经发出，请恢复这个文件。
rate-rescaled = { $file } 是按分数范围 { $old } 生成的，而研究的分数范围现在是 { $new }。
    请重新导出评分表，或在导入这份评分表时把分数范围暂时改回去，它的分数之后会自动换算。
rate-outside = { $place }：分数 { $score } 超出了分数范围 { $scale }。
    请向教师核实，或把单元格留空。
rate-replaced = 有 { $n } 个分数取代了记录中不同的分数。
rate-outdated = 有 { $n } 个分数所评的文本后来改动过。这些分数会保留，但不计入新文本；请为新文本重新生成评分表。
rate-removed = 有 { $n } 个分数对应的作文已被移除，因此没有导入。
rate-same-essays = 这些评分表里的作文与之前的相同。只有样本里还有别的作文、且其他设置不变时，才能换一批。
rate-same-reference = 这些评分表里的作文与之前的相同，因为参考分针对的正是冻结样本时会抽到的作文。
