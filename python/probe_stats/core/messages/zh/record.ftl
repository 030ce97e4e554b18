record-sd-setting = study.toml 中的 human_sd
record-sd-corpus = 语料中 { $n } 篇作文的人工分
record-sd-teachers = 教师给 { $n } 篇作文的参考分均值
record-sd-model-labelled = 模型给 { $n } 篇作文标注的参考分
record-sd-assumed = 假定值（分数范围的十分之一）
record-source-demo = 模型撰写的示例作文，分数由模型标注
record-reason-english = 研究方案的备用方案 A：无法获得带分数的中文语料。
record-reason-pairwise = 研究方案的备用方案 B。评分校验：{ $states }。
record-reason-budget = 研究方案的预算备用方案，当时 { $cap } { $currency } 的预算已用去 { $spent }。
record-gate-state = { $judge } { KEY($state) ->
    [passed] 通过
    [failed] 未通过
    [changed] 校验后有改动
    [not-run] 尚未校验
    *[other] 不需要校验
    }
record-gate-none = 还没有评审
record-change-human-sd = 人工分 SD：{ $old } → { $new }
record-change-essays = 以下作文{ $how ->
    [changed] 有改动
    [added] 是新增的
    *[removed] 已删除
    }：{ $names }
record-change-setting = { KEY($key) ->
    [scoring] 评分方式（{ $key }）
    [repeats] 每篇文本的调用次数（{ $key }）
    [scale-min] 最低分（{ $key }）
    [scale-max] 满分（{ $key }）
    [teachers-count] 教师人数（{ $key }）
    [teachers-essays] 教师盲评的篇数（{ $key }）
    [teachers-conditions] 教师盲评的扰动（{ $key }）
    *[other] { $key }
    }：{ $old } → { $new }
record-change-item = { $name } { $how ->
    [changed] 有改动
    [added] 是新增的
    *[removed] 已删除
    }
record-change-edited = registration.json 被改动过，与其中记录的哈希值不再相符
record-change-english = 主研究：ASAP 第 { $set } 题组，英文
record-change-chinese = 中文研究：{ $n } 篇作文，由教师评分
record-value-unset = 未设置
record-value-more = { $shown }，以及另外 { $more } 篇
