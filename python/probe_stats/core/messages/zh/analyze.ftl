analyze-help = 用两个引擎估计研究的各项效应，并生成表格和报告。

    所有结果都由研究记录算出，写入 results/。不会调用任何模型。
analyze-language = 报告的语言。  [默认：作文的语言]
analyze-no-scores = 还没有可供分析的分数。
    查看下一步：probe-stats status
analyze-few-teacher-pairs = 教师评过的配对还太少，无法估计教师的效应。
analyze-judges-header = 其他评审|条件|n|分数变化|95% 区间|双引擎
analyze-summary-header = 评审|条件|n|分数变化|95% 区间|双引擎
analyze-report = 报告：{ $report }
analyze-wrote = Word 文档、表格和图：{ $folder }
    { analyze-report }
analyze-disagree = 两个引擎的结果不一致，详见 checks.csv。
analyze-judges-differ = 在 { $conditions } 上各评审的效应明显不同，请分别查看。
analyze-questions = 报告中还有：{ $sections }。
