secondary-unknown = 没有名为 { $names } 的次要分析。可选的有 { $known }。
secondary-unclustered = { $flags } 不能与 --cluster 同时使用，因为其模型把各篇作文视为相互独立。
    请去掉 { $flags } 或 --cluster 后重新运行。
secondary-no-bands = 无法给出分段效应：需要 human_score 列，并且每个分数段至少有 { $n } 篇作文。
secondary-no-human = 有 { $n } 篇作文没有人工分，不属于任何分数段。
secondary-bayes-no-sd = 贝叶斯自助法的阈值以人工分 SD 为单位。要使用阈值，请给出 --human-sd。
secondary-ordinal-too-many = 没有拟合有序模型：它最多接受 { $most } 篇作文，而表格中有 { $n } 篇。
secondary-ordinal-none = { $names } 没有有序模型的估计值：{ $why }。
secondary-ordinal-why-unmoved = 没有作文的等级发生变化
secondary-ordinal-why-one-way = 各篇作文朝同一方向变化且名次不变，优势比没有有限的估计值
secondary-ordinal-why-apart = 两种文本的分数没有重叠，优势比没有有限的估计值
secondary-ordinal-why-unconverged = 模型没有收敛
secondary-ordinal-why-one-engine = statsmodels 没有有序混合模型
secondary-few-shared = 无法对 { $judge } 做方差分解：所有评审都评过的作文只有 { $n } 篇。
secondary-few-scored = 无法对 { $judge } 做方差分解：有基准条件分数的作文只有 { $n } 篇。
secondary-scored-once = 无法对 { $judge } 做方差分解：它对每篇作文只评了一次。
secondary-one-call = 每个分数只有一次调用，所以 { $judge } 的“作文 × 评审”中包含了调用之间的方差。
secondary-failed = 有一个引擎无法拟合：{ $error }
