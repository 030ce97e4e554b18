compare-help = 比较两项研究：先列出设计上的不同，再估计每个效应相差多少。

    A 和 B 是研究文件夹或复现包。文本相同的作文按配对处理；评审和条件按各自的设置对应。两个引擎不一致时，退出状态为 3。
compare-help-judge = 把 A 的这个评审与 B 的那个评审相比。可重复使用。
compare-help-condition = 比较这两个条件，剂量不同也照样比较。可重复使用。
compare-help-out = 同时把各表写入这个文件夹。
compare-title-design = 设计上的不同之处。其中任何一项都可能造成效应的差异。
compare-same-design = 两项研究的设计没有不同。
compare-label-setting = 设置
compare-label-a = A
compare-label-b = B
compare-title = B 的效应减去 A 的效应，{ KEY($unit) ->
    [win-rate] 以扰动文本的胜率计
   *[points] 按 A 的分数范围计分
    }。篇数依次为 A 的、B 的和两者共有的作文数。
compare-label-estimate = B − A
compare-no-study = { $path } 既不是研究文件夹，也不是复现包。
compare-cannot-read = 研究 { $study }（{ $path }）无法参与比较。{ $cause }
compare-scoring = 一项研究用的是分数，另一项用的是成对比较，两者的效应没有共同的单位。
compare-no-match = { $option } { $given } 没有指明一对名称。请写成“A中的名称=B中的名称”。
    A 有 { $a }；B 有 { $b }。
compare-no-judges = A 和 B 的评审无法对应。请用“--judge A中的名称=B中的名称”指定一对。
    A 有 { $a }；B 有 { $b }。
compare-no-conditions = 两项研究没有类型和剂量都相同的条件。请用“--condition A中的名称=B中的名称”指定一对。
    A 有 { $a }；B 有 { $b }。
compare-no-pairs = 没有哪个效应在两项研究中各有两个完整配对。
compare-changed = 复现包的文件与校验和不符：{ $first }请对它运行 `verify`。
compare-state = 研究 { $study }：{ $state }
compare-rescaled = B 的分数已按比例从 { $b } 换算到 { $a }。评审在不同的分数范围下打分方式可能不同，这也包含在各项差异之中。
compare-same-calls = 两项研究有 { $n } 次调用是同一条记录（复制文件夹就会如此），这些调用不能算作重复实验。
compare-other-variants = 共有作文的 { $total } 篇扰动文本中，有 { $n } 篇在 A 和 B 中不同，这也包含在各项差异之中。
compare-unmatched = A 中的 { $a } 和 B 中的 { $b } 没有找到对应项。如需比较，可加上 { $example } 这样的选项。
compare-left-out = 因某项研究的完整配对太少而未纳入：{ $rows }。
