formula-example = 请按 lme4 的写法来写，例如 y ~ x + (1 | group)。
formula-too-long = 公式超过了 { $limit } 个字符的上限。
formula-unfinished = 公式不完整：缺少某一项或右括号。
    { formula-example }
formula-package = 公式用 :: 调用了软件包中的函数，这是不允许的。
    请先把它的值算成表格中的列，再在公式中使用这些列。
formula-unreadable = 公式从 { $rest } 起无法解析。
    请按 lme4 的写法来写。名称中含有空格或符号时，请用 `反引号` 括起来。
formula-too-deep = 公式中连续或嵌套的运算超过了 { $limit } 个的上限。
formula-no-tilde = 公式中没有 ~。{ formula-example }
formula-no-random-term = 公式中没有随机项。请加上一个，例如 + (1 | group)。
formula-too-many-random-terms = 公式中的随机项超过了 { $limit } 个的上限。
formula-both-sides = { $part } 同时出现在公式中 ~ 的两边。
formula-arguments = 公式中不能有 { $part }。{ $function }() 只接受一个变量{ $options ->
    [none] 。
    *[other] ，以及作为 { $options } 的常数。
    }
formula-dot = 公式中不能用 "." 代表其余各列。请逐一写出列名。
formula-function = 公式调用了 { $name }，这是不允许的。允许使用的函数有 { $names }。
    其他的请先算成表格中的一列。
formula-structure = 协方差结构请写成 us(x | g)、diag(x | g)、cs(x | g) 或 ar1(x | g)，只用一条竖线。后三种还可以加上 hom = TRUE 或 hom = FALSE。
formula-misplaced = { $part } 不能出现在公式的这个位置。
    算术运算请写在 I() 里；(1 | group) 这样的随机项请用 + 连接。
formula-too-many-terms = 公式展开后超过了 { $limit } 项的上限。
formula-minus = lme4 会丢掉 { $part } 中的减号。
    请先写固定效应部分，例如 y ~ x - 1 + (1 | group)。
formula-no-slope = 随机项 { $term } 没有斜率。如果只要截距，请写成 (1 | group)。
formula-bad-group = 公式不能按 { $part } 分组。
    分组因子应是一列、factor() 或 interaction()，也可以用 : 或 / 把它们连接起来。
formula-slope-is-group = 随机项 { $term } 的两边出现了同一列。
formula-no-column = { $name } 中没有 { $part } 所需的列。
formula-undefined = { $name } 第 { $row } 行：{ $part } 没有定义、为无穷大或数值过大。
    请换一种变换，或清空该单元格以略去这一行。
formula-text = 公式不能对文本 { $text } 做计算。
formula-labels = 公式对 { $part } 做了计算，但它的内容是标签而不是数字：{ $levels }。
formula-no-level = { $part } 没有 { $level } 这个水平。它的水平有 { $levels }。
formula-relevel = { $part } 需要一个无序因子和一个带引号的水平，例如 relevel(factor(dose), ref = "10")。
formula-term-twice = 公式中同一个随机项出现了两次。请删去一个。
formula-cbind = cbind() 必须是整个因变量，并且包含两部分：cbind(成功次数, 失败次数)。
formula-weight = { $place }：权重 { $value } 不大于零。如需略去这一行，请清空该单元格。
formula-saved-nonlinear = { $name } 中是 nlmer() 拟合的非线性模型。只有 lmer()、glmer() 和 glmer.nb() 的拟合结果可以复核。
formula-saved-family = { $name } 的分布族为 { $family }，连接函数为 { $link }，无法复核。
    可以复核的分布族和连接函数有：{ $known }。
formula-cannot-compute = 无法计算 { $part }（{ $error }）。
    次数、节点或分界点必须与这一列的取值相适应。请修改它们，或者先把它算成表中的一列。
formula-interaction-twins = { $part } 中有两个组合的名称相同，R 会把它们合并。请改用 : 连接这些列。
formula-contrasts = 公式中不能有 { $part }。请写成 C(f, sum) 或 C(f, contr.sum)，不要加引号。可用的对比编码有 { $names }。
formula-contrasts-lost = { $part } 的水平 { $levels } 没有完整的行，R 会因此忽略它的对比编码。请从数据中去掉这些水平。
formula-date = { $name } 的 { $column } 列是日期，既可以当作数字，也可以当作类别。
    要用自 1970-01-01 起的天数，请写 as.numeric({ $column })；要估计每个日期的效应，请写 factor({ $column })。
formula-date-order = { $column } 列中的 { $cell } 无法确定是日在前还是月在前。请把日期写成“年-月-日”，例如 2024-03-01。
formula-date-bad = { $place }：{ $cell } 不是与其他各行同样格式的日期。请把日期写成“年-月-日”，例如 2024-03-01，或清空该单元格。
formula-whole = { $part } 中的 { $option } 必须是 1 到 { $most } 之间的整数。
formula-ifelse = 公式中不能有 { $part }。请写成 ifelse(条件, 是, 否)，不要写参数名。
formula-in = 公式中不能有 { $part }。%in% 之后请只列标签或只列数字，如 c("a", "b") 或 1:3。
