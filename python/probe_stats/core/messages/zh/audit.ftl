audit-help = 用 lme4 和 Python 分别独立地重新拟合混合模型，并比较两次拟合。

    DATA 可以是 CSV、TSV 或 xlsx 表格（须同时给出 --formula），含有一个或多个 lmer、glmer 拟合结果的 .rds 或 .RData 文件，或者分析脚本（.R、.Rmd、.qmd，须加 --allow-commands）。读取 R 的文件可能运行代码，请只复核可信来源的文件。数值不一致时，退出状态为 3；脚本没有运行完时为 4。
audit-help-formula = 模型，按 lme4 的写法：'y ~ x + (1 | group)'。
audit-help-ml = 用最大似然法拟合，而不用 REML。
audit-help-factor = 这一列是类别代码，或其标签须完全按原样区分。可以多次使用本选项。
audit-help-kenward-roger = 加做 Kenward–Roger 检验。它只由 lme4 计算。
audit-help-out = 把报告（Word、HTML 和 Markdown）、表格和图写入这个文件夹。
audit-no-residuals = 没有残差可画：模型与每一行都完全吻合，或者是与许多模型一起复核的。
audit-sheet = 只有工作簿才能指定工作表。
audit-saved-options = { $name } 自带公式、数据行、因子、分布族、权重和拟合方法，请不要另行指定。
    要复核另一个模型，请用 write.csv() 保存数据，再给出那个文件。
audit-no-formula = 复核表格需要给出公式，例如 --formula 'y ~ x + (1 | group)'。
    只有保存在 .rds 文件中的拟合结果才自带公式。
audit-no-column = { $name } 中没有 { $column } 这一列。
audit-unknown-factor = 公式中没有因子 { $factor }。公式用到的列是 { $columns }。
audit-frame = DataFrame
audit-empty-columns = { $columns } 中没有任何值。
audit-few-rows = { $name } 只有 { $n } 行完整的数据，不足以拟合混合效应模型。
audit-fixed-count = 模型有 { $effects } 个固定效应，数据有 { $rows } 行。固定效应至少要有一个，且必须少于行数。
audit-too-many-variances = 模型的方差和相关系数超过了 { $limit } 个的上限。不相关的斜率可以用 ||，因子可以写成 (1 | group:factor)。
audit-not-numbers = { $part } 必须是数值，但其中有 { $levels }。
    如果因变量只有两个类别，请给出 --family binomial。
audit-not-one-column = { $part } 只能是一列。如果因变量是成功和失败的次数，请给出 --family binomial。
audit-one-group = 分组因子 { $group } 只有一个水平。
audit-wide-structure = 加入 { $part } 后，协方差结构中的随机效应超过了 { $limit } 个的上限。
audit-old-lme4 = 这种协方差结构需要 lme4 2.0-6 或更新的版本，而 R 中的 lme4 是 { $version }。请在 R 中运行 install.packages("lme4") 来更新。
audit-small-groups = { $group } 有 { $effects } 个随机效应，而数据只有 { $rows } 行，无法把它们与残差区分开。
    每个水平的行数必须多于它的随机效应数。
audit-collinear = { $group } 的随机效应 { $effects } 共线。请删去一个。
audit-many-columns = 加入 { $part } 后，模型有 { $effects } 个固定效应，数据有 { $rows } 行。上限是 { $most } 个效应，且行数 × 效应数不超过 { $cells }。
    水平很多的因子可以改作分组因子，如 (1 | { $column })。
audit-one-level = 在完整的行中，{ $part } 只有 { $level } 一个水平，没有可估计的效应。
audit-lme4-fails = lme4 无法拟合这个模型。{ $error }
audit-saved-unreadable = 无法把 { $name } 作为 lmer 的拟合结果读取（{ $error }）。
    请用 saveRDS(fit, "model.rds") 保存拟合结果。
audit-saved-other = { $name } 中是 { $kind } 类的对象，不是 lmer() 的拟合结果。
    请用 write.csv() 保存数据，再用 --formula 复核那个文件。
audit-saved-rescaled = { $name } 拟合时用了 autoscale，且没有截距。此时 lme4 会将预测变量中心化，所得拟合已不是公式所描述的模型。
    请关闭 autoscale 重新拟合，或用 --formula 复核其数据。
audit-saved-lacks = { $name } 中没有 { $part } 的值。
audit-saved-weights = { $name } 含有不大于零的权重，因此 lmer 的对数似然不是有限值。请去掉这些行后重新拟合。
audit-many-links = 除最大的分组因子外，模型还有 { $n } 个彼此关联的随机效应，而第二引擎的上限是 { $limit }
audit-quantity-of = { $term } 的 { $figure }
audit-quantity-variance = { $term } 在 { $group } 间的方差
audit-quantity-correlation = { $a } 与 { $b } 在 { $group } 间的相关系数
audit-quantity-residual = 残差方差
audit-quantity-loglik = 对数似然
audit-quantity-sigma = 残差 SD
audit-quantity-best = 最大对数似然
audit-trust = 读取 .rds 或 .RData 文件可能运行代码。请只复核可信来源的文件。
audit-rows-lost = { $total } 行中有 { $lost } 行因 { $columns } 有缺失值，两个引擎都未采用。
audit-dropped = 以下各列是前面各列的线性组合，已像 lme4 那样删去：{ $terms }。它们的作用已包含在其余效应中。
audit-twin-levels = 警告：{ $column } 中的 { $levels } 只是写法不同，却被算作不同的水平。如果它们是同一个水平，请统一写法。
audit-binary = 警告：因变量只有两个取值，而这是线性模型。通常应使用二项分布的广义线性混合模型：请给出 --family binomial。
audit-zero-variance = 奇异拟合：{ $terms } 在 { $group } 间的方差被估计为零，即各组的差别没有超出随机波动。这不是未收敛。
audit-low-rank = 奇异拟合：{ $group } 的 { $n } 个随机效应只在 { $rank } 个维度上变化，例如相关系数为 ±1。数据不足以支持这么多随机效应。这不是未收敛。可以试试 || 或减少斜率。
audit-few-levels = { $group } 只有 { $n } 个水平，很难推及其他同类的组，因此区间较宽。如果只关心这几个水平，请把它作为固定效应。
audit-default-lmer = 默认设置下的 { $lmer }
audit-saved-fit = 保存的拟合
audit-no-warning = 无
audit-fit-fails = 警告：{ $fit } 无法拟合这个模型。这里的数值来自缩放后的各列。
audit-fit-short = 警告：{ $fit } 在距最大对数似然还差 { $gap } 时就停止了（R 的警告：{ $warning }），其数值与这里的不同。请把预测变量中心化并缩放，或试试 lme4::allFit()。
audit-fit-warned = 收敛情况：{ $fit } 给出了警告 { $warning }，说明它自己的最优解检验没有通过。它的对数似然与这里找到的最大值相差不超过 { $gap }。
audit-too-narrow = 警告：模型缺少随机项，lme4 给 { $terms } 的区间过窄。按 { $group } 聚类时，{ $term } 的标准误是 lme4 的 { $ratio } 倍。较宽的区间已考虑这一点。{ $advice }
audit-warning = 警告：{ $reason }。
audit-kr-failed = 警告：pbkrtest 无法为这个模型计算 Kenward–Roger 检验。
audit-no-residual = 带协方差结构的随机项吸收了全部方差，残差方差趋于零，而两个引擎都到不了零；两者的似然很接近，但自由度不可靠
audit-rounding = 残差方差不到固定效应之外的方差的百万分之一，舍入误差使两个引擎的结果不同，自由度也不可靠
audit-different-columns = R 和 Python 由这个公式生成的列不同，无法比较两者的数值：{ $names }。
    请把近乎共线的自变量中心化，或简化公式。
audit-confounded-own = 数据无法把 { $groups } 的各方差彼此区分开，所以这些方差的取值是任意的；请删去多余的项
audit-confounded-residual = 数据无法把 { $groups } 的各方差与残差区分开，所以这些方差的取值是任意的；请删去多余的项
audit-confounded-fixed = 数据无法把 { $groups } 的各方差与固定效应区分开，所以这些方差和标准误的取值是任意的；请删去多余的项
audit-kr-needs-reml = Kenward–Roger 检验只适用于用 REML 拟合的线性模型。
audit-kr-structure = 含 cs()、ar1() 或 hom = TRUE 的模型不能做 Kenward–Roger 检验。请改用 Satterthwaite 检验。
audit-kr-too-large = Kenward–Roger 检验最多支持 { $limit } 行，而模型有 { $rows } 行。请改用 Satterthwaite 检验。
audit-exact-fit = 模型与每一行都完全吻合，没有可用来估计标准误的变异
audit-saved-columns = 保存的拟合中的列与其公式和数据生成的列不同（可能是 options(contrasts) 改变了某个随机斜率的编码），所以没有核验其数值
audit-saved-short = 保存的拟合在距最大对数似然还差 { $gap } 时就停止了；这里显示的是重新拟合的数值
audit-saved-wrong = 保存的拟合中，{ $what } 为 { $stored }，但按它自己的数据和方差算出的是 { $found }（相差 { $gap }）；这里显示的是重新拟合的数值
audit-saved-se = 保存的拟合中 { $what } 为 { $stored }，而精确拟合得到 { $found }；glmer 的数值求导可能出现这种失误，请将预测变量中心化并缩放；这里显示的数值来自重新拟合
audit-outline = { $method }；{ $rows } 行；各因子的组数：{ $groups }
audit-title-fixed = lme4 给出的固定效应（Satterthwaite 自由度）
audit-title-kr = Kenward–Roger 检验（仅由 lme4 计算，未经核验）
audit-title-random = 随机效应
audit-residual = 残差
audit-correlation = { $term } 与 { $other } 的相关系数
audit-loglik = 对数似然：lme4 为 { $lme4 }，{ $engine } 为 { $other }
audit-check = 核验：{ $check }。原因：{ $reason }。
audit-agree = 核验：全部 { $n } 个量都一致{ $stored ->
    [0] 。
    *[other] ，保存的拟合中的 { $stored } 个数值也一致。
    }
audit-agree-but = { $agreed }但标有 ! 的 lme4 标准误对这些数据来说过小，请使用较宽的区间。
audit-plot-residuals = 残差：留意是否呈曲线或漏斗形|拟合值|残差
audit-plot-qq = 正态 QQ 图：{ $name }
audit-plot-quantile = 正态分位数
audit-help-family = 广义线性混合模型的分布族：binomial 或 poisson。  [默认：gaussian]
audit-help-link = 二项模型的连接函数：logit、probit 或 cloglog。  [默认：logit]
audit-help-weights = 权重所在的列。在二项模型中是试验次数。
audit-help-against = 一个较小或较大的模型，用来与这个模型比较。可以多次使用本选项。
audit-many-pairs = 模型中同时出现的随机效应有 { $n } 对，而第二引擎的上限是 { $limit }
audit-second-fails = { $engine } 未能拟合这个模型（{ $error }）
audit-not-counts = { $name } 第 { $row } 行：{ $part } 必须是计数，即不小于 0 的整数。
audit-not-shares = { $name } 第 { $row } 行：{ $part } 必须是 0 或 1，或是成功次数占 --weights 所给试验次数的比例。
    如果数据是成功和失败的次数，请写成 cbind(成功次数, 失败次数)。
audit-not-trials = { $name } 第 { $row } 行：权重不是整数的试验次数。glmer 会在似然的一部分中将其取整，而在另一部分中不取整，因此没有一个确定的模型可供核对。
audit-not-binary = 二项模型的因变量须有两个类别，而 { $part } 有 { $levels }。
    如果要比较某一类别与其余类别，请写成 { $example }。
audit-constant = { $part } 在每一行都相同，无法建模。
audit-success = 模型估计的是 { $level } 的概率。
audit-separated = 数据存在分离：{ $terms } 能完全预测一部分结果，这些效应没有有限的估计值，lme4 给出的估计值、标准误和 p 值都没有意义；请合并或删去相应的类别，或使用先验
audit-overdispersed = 警告：数据的方差是模型所允许的 { $ratio } 倍（p = { $p }）。聚类区间已考虑这一点，但方差及其检验没有。请加入每行一个水平的随机效应。
audit-random-sd = 某个随机效应的 SD
audit-laplace = 拉普拉斯近似对这些数据不够准确：改用数值积分后，{ $what } 变动约 { $shift } 个标准误。
audit-laplace-poor = 警告：{ $poor }有多个随机效应时 lme4 不能做数值积分，两个引擎都有这一误差。请用其他方法（如贝叶斯拟合）确认结果。
audit-saved-nagq-zero = 保存的拟合使用了 nAGQ = 0，比拉普拉斯近似更粗略。这里的数值来自用拉普拉斯近似重新做的拟合，因此与保存的数值不同。
audit-against-response = 两个模型的因变量和偏移量必须相同，而 { $formula } 不同。
audit-against-not-nested = 似然比检验要求一个模型是另一个的特例，而 { $formula } 与被复核的模型没有这种嵌套关系。
audit-against-same = { $formula } 与被复核的模型相同，没有可检验的内容。
audit-against-exact = { $formula } 与每一行完全吻合，没有可比较的似然。
audit-against-unchecked = 似然比检验的两个模型中，有一个只有 lme4 能拟合
audit-title-glmm = lme4 给出的固定效应（Wald z 检验，连接函数的尺度）
audit-title-anova = 各项的整体检验（III 型）
audit-title-reported = 固定效应（取 lme4 区间与聚类区间中较宽的一个）
audit-title-reported-glmm = { audit-title-reported }，连接函数的尺度
audit-by = 按 { $group } 聚类
audit-laplace-replaced = { $poor }因此这里的数值都来自 glmer(nAGQ = { $nodes })，与拉普拉斯近似的结果不同。
audit-many-levels = { $part } 的水平太多：这种对比编码最多允许 { $limit } 个水平。
audit-label-term = 项
audit-label-estimate = 估计值
audit-label-method = 来源
audit-label-second = { $engine }
audit-label-f = F
audit-label-num_df = 自由度
audit-label-den_df = 误差自由度
audit-label-p_value_lme4 = lme4 的 p
audit-label-variance = 方差
audit-help-means = 给出一个因子的边际均值及其两两对比：f、'f | g' 或 f:g。可以多次使用本选项。
audit-help-where = 只使用满足条件的行，写法同 R：'group == "a" & age >= 18'。
audit-advice-slope = 要修正模型，请加入随机斜率 { $term }，或先对重复测量取平均。
audit-advice-between = 要修正模型，请检查是否遗漏了某个分组，或 { $group } 的某些水平是否比其他水平波动更大。
audit-twin-labels = { $place }：{ $column } 中的 { $levels } 只是写法不同。
    如果它们是同一个水平，请统一写法；如果确是不同的水平，请加上 --factor { $column }。
audit-where = 共 { $total } 行，本次复核使用其中满足 { $where } 的 { $kept } 行。
audit-where-unreadable = { $where } 不是可以用来筛选行的条件。
    请按 R 的写法，如 'group == "a" & age >= 18'。可用 ==、!=、<、>、%in%、is.na()、&、| 和 !。标签请加引号，含空格的列名请加 `反引号`。
audit-where-fails = 无法按 { $where } 筛选行。{ $error }
audit-where-none = { $name } 中没有满足 { $where } 的行。
audit-means-factor = { $name } 不是模型固定效应中的因子，所以没有边际均值。模型的因子有：{ $factors }。
    要把表格中的数字当作类别，请加上 --factor。
audit-means-twice = { $means } 中同一个因子出现了两次。
audit-means-many = { $means } 的均值和对比超过了 { $limit } 个的上限。请在一个因子的各水平内比较另一个因子，如 'f | g'。
audit-means-shared = { $name } 没有边际均值：它与 { $others } 由同一列算出，无法单独变动。
audit-means-none = 有些水平组合没有数据，所以 { $means } 的边际均值都无法估计。
    请改求各组合的均值，如 f:g 或 'f | g'。
audit-means-lost = 有些水平组合没有数据，所以这些边际均值无法估计：{ $means }。
audit-means-one-model = 边际均值只针对一个模型，而 { $name } 是脚本或列表。
    请用 saveRDS(fit, "model.rds") 保存该模型，再复核这个文件。
audit-title-means = 边际均值{ KEY($family) ->
    [gaussian] {""}
    *[other] （连接函数尺度，以及随机效应为零时的响应值）
    }
audit-note-means = 其他因子的各水平权重相同；模型的各数值列取其均值。
audit-title-contrasts = 两两对比{ KEY($family) ->
    [gaussian] {""}
    *[other] （连接函数尺度）
    }
audit-note-contrasts = 每组对比的 p 值经 Holm 法校正；区间未校正。
audit-title-against = 与其他模型的比较
audit-test = { KEY($word) ->
    [F] 新增效应的 F 检验
    [mixture] 卡方混合分布
    [Bartlett] Bartlett 校正
    *[Bonferroni] 固定与随机部分，Bonferroni 校正
    }
audit-index = { KEY($name) ->
    [icc] ICC
    [r2_marginal] 边际 R²
    [r2_conditional] 条件 R²
    [aic] AIC
    *[bic] BIC
    } { $value }
audit-label-factor = 因子
audit-label-by = 分层
audit-label-level = 水平
audit-label-contrast = 对比
audit-label-response = 响应值
audit-label-smaller = 较小模型
audit-label-larger = 较大模型
audit-label-test = 检验
audit-label-fit = 拟合方法
audit-label-chisq = lme4 的卡方
