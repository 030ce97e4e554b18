analyze-help = 用两个引擎估计研究的各项效应，并生成表格和报告。

    所有结果都由研究记录算出，写入 results/。不会调用任何模型。
analyze-language = 报告的语言。  [默认：作文的语言]
analyze-no-scores = 分数还不够，暂时无法分析。请查看下一步该做什么。
analyze-few-teacher-pairs = 教师评过的配对还太少，无法估计教师的效应。
analyze-report = 报告
analyze-disagree = 两个引擎的结果不一致，详见 checks.csv。
analyze-judges-differ = 在 { $conditions } 上各评审的效应明显不同，请分别查看。
analyze-word = Word 文档
analyze-tables = 表格
analyze-kept = { $file } 里可能有你做的修改，已改名为 { $kept } 保留。
