earlier-whose-corpus = 语料人工分
earlier-whose-reference = 教师参考分
earlier-whose-blind = 教师盲评分数
earlier-whose-variants = 扰动文本
earlier-why-converted = 有 { $n } 个{ $whose }是从分数范围 { $scale } 换算来的。
earlier-why-scale_unknown = 有 { $n } 个{ $whose }没有计入，因为从记录中看不出它们的分数范围。
earlier-why-rubric = 有 { $n } 个{ $whose }是按以前的评分标准给出的。
earlier-why-rubric_unknown = 有 { $n } 个{ $whose }可能是按以前的评分标准给出的。
earlier-why-heading = 有 { $n } 个{ $whose }是按以前的写作任务或标题给出的。
earlier-why-heading_unknown = 有 { $n } 个{ $whose }可能是按以前的写作任务或标题给出的。
earlier-why-counter = { $whose }中有 { $n } 篇是按先前的语言设置或成语表测量和检查的。
earlier-moved = 原设计的结果已移到 { $folder }。
earlier-stuck = 方案偏离已记录，但无法移动 { $path }：{ $cause }。
    它属于原来的设计，下次生成报告时会被替换或删除。
