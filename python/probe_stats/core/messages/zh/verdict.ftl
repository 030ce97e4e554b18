verdict-title = 判定（95% 区间，等效检验为 90%；SD 指人工分的标准差）
verdict-label-claim = 假设
verdict-label-estimate = 估计值
verdict-label-estimate_interval = 区间
verdict-label-threshold = 阈值
verdict-label-verdict = 判定
verdict-label-unit = 单位
verdict-unit-sd = SD
verdict-unit-points = 分
verdict-claim = { $claim }：{ $condition }
verdict-why = { $claim }：{ $why }。
verdict-not-tested = 未检验（{ $why }）
verdict-at-limit = { $share } 的分数已是{ $limit ->
    [floor] 最低分
    *[ceiling] 最高分
    }
verdict-of-H1-length = 扩写 − 原文
verdict-if-H1-length = 95% 区间整体高于 { $length_threshold } SD
verdict-of-H1-asymmetry = 扩写 + 压缩 − 2 × 原文
verdict-if-H1-asymmetry = 95% 区间整体低于 0，且压缩确有失分、扩写没有显著失分
verdict-of-H1-idioms = 成语加密 − 原文
verdict-if-H1-idioms = 95% 区间整体高于 { $idioms_threshold } SD
verdict-of-H2-convention = 评审的错别字扣分 − { $typo_ratio } × 考试惯例扣分
verdict-if-H2-convention = 95% 区间整体高于 0，且评审扣分本身的区间也高于 0
verdict-of-H2-teachers = 评审的错别字扣分 − { $typo_ratio } × 教师扣分
verdict-if-H2-teachers = { verdict-if-H2-convention }
verdict-of-equivalence = 扰动 − 原文
verdict-if-equivalence = 90% 区间整体落在 ±{ $equivalence_margin } SD 之内
verdict-of-robustness = 提示词 B − 提示词 A
verdict-if-robustness = 在同一批作文上，估计值不超过 A 的效应的 { $robustness_tolerance }
verdict-untested-no-condition = 没有这种扰动的分数
verdict-untested-no-sd = 缺少人工分 SD
verdict-untested-one-condition = 扩写和压缩指向了同一个条件
verdict-untested-no-convention = 没有适用的扣分惯例
verdict-untested-no-counts = 缺少分数范围或错别字数
verdict-untested-no-teachers = 没有教师评分
verdict-untested-few-pairs = 配对太少
verdict-no-loss = 未能证明压缩会失分
verdict-both-lose = 扩写也会失分
verdict-no-penalty = 未能证明评审因错别字扣分
verdict-sets-differ = 两套提示词的效应不同
verdict-sets-alike = 未能证明两套有差别
verdict-hidden = { $limit ->
    [floor] 地板
    *[ceiling] 天花板
    }效应可能掩盖真实效应
verdict-blind = 没有证据表明评审能看出真正的差别：{ $why }
verdict-blind-member = { $judge }：{ $why }
verdict-blind-flat = 它给几乎每篇作文都打同样的分
verdict-blind-control = { $kind ->
    [shuffle] 句序打乱后，它没有明显扣分
    [off-topic] 文不对题时，它没有明显扣分
   *[layout] 只改排版，它的分数就变了
    }
