deviation-recorded = { $reason }这已记为方案偏离，报告中会列出：{ $changes }
deviation-reason-teachers = 教师评分表与预注册的不符。
deviation-reason-variants = 在已经可能看到分数之后，改动了扰动文本。
deviation-replaced = { $condition }，用第 { $number } 稿替换已评分的文本：{ $essays }
deviation-remade = { $condition }，用第 { $number } 稿替换未评分的文本：{ $essays }
deviation-dropped = { $condition }，评分之后被撤下：{ $essays }
deviation-restored = { $condition }，评分之后被恢复：{ $essays }
deviation-reserve = 以下候补作文{ $how ->
    [changed] 有改动
    [added] 是新增的
    *[removed] 已删除
    }：{ $names }
deviation-reserve-order = 候补作文的顺序有改动
