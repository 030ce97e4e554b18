table-unclear-comma = 中的逗号可能是小数点，也可能是千位分隔符
table-not-a-number = 不是数字
table-too-large = 太大了
table-open-quote = { $name } 第 { $row } 行：有一个单元格以引号开头，却没有配对的引号。
    请删去这个引号，或用 Excel、WPS 重新保存表格。
table-row = { $name } 第 { $row } 行
table-rounded-id = { $place }：编号 { $id } 像是被表格软件四舍五入过的长数字。
    请把这一列设为文本格式，再重新输入编号。
table-twin-ids = { $place }：编号 { $a } 和 { $b } 只有大小写、全半角或空格不同。
    如果是同一个编号，请统一写法；否则请给其中一个改名。
table-bad-cell = { $place }：{ $what } { $cell } { $why }。
table-value-of = { $column } 列的值
table-noun = { KEY($key) ->
    [score] 分数
    [essay] 作文编号
    [id] 编号
    [code] 编号
    [condition] 条件
    [judge] 评审
    [repeat] 重复序号
    [human-score] 人工分
    [human_score] 人工分
    [second-human-score] 第二个人工分
    [machine-score] 机器分
    [text] 正文
    [title] 标题
    [task] 写作要求
    [decision] 结论
    [cost] 费用
    [typo_count] 错别字数
    [winner] 胜者
    *[other] { $key }
    }
table-empty-cell = { $place }：{ $what }为空。
    请在每一行都填写，或删除这一行。
table-no-sheet = { $name } 中没有工作表 { $sheet }。现有的工作表是 { $sheets }。
table-not-a-workbook = { $name } 不是工作簿，因此没有工作表 { $sheet }。
table-several-sheets = { $name } 的多个工作表中都有这样的表格：{ $sheets }。
    请把要用的那个另存为单独的文件；如果这一步可以指定工作表，也可以直接指定。
table-none = { $name } 中没有表格。
table-no-column = { $name } 中没有“{ $what }”列。现有的列是 { $columns }。
table-no-named-column = { $name } 中没有名为 { $column } 的列。现有的列是 { $columns }。
table-name-column = 请指定正确的列，或修改文件中的表头。
table-column-twice = { $name } 中有两列都叫 { $column }。请给它们起不同的名字。
table-column-reused = { $name }：{ $column } 这一列不能同时有两种用途。
table-too-wide = { $name } 超过了 { $limit } 列的上限。
table-extra-cells = { $name } 第 { $row } 行的单元格比表头多。
    请给每一列都写上列名，并给含有分隔符的单元格加上引号。
table-too-long = { $name } 超过了 { $limit } 行的上限。
table-no-rows = { $name } 只有表头，没有数据。
table-summary-row = { $place }：{ $cell } 像是对上面各行的汇总。
    请删除这一行；如果它确实是数据，请改个名称。
table-means-row = { $place }是上面各行的平均值。
    请删除这一行；如果它确实是数据，请把它往上移。
table-formula = { $place }：工作簿里只有公式 { $cell }，没有它的计算结果。
    请用 Excel 或 WPS 打开工作簿，重新计算后保存。
table-the-table = 表格
table-failed = 根据 { $column } 列，有 { $n } 行按调用失败处理（第一处：{ $at }）。
table-far = { $place }：{ $what } { $value } 与其余的值（{ $low } 至 { $high }）不相称。
    如果是笔误，请改正；如果它表示缺失，请加上 --missing={ $value }；如果它是真实的值，请加上 --missing=none。
table-name-missing = 如果它表示缺失，请把单元格留空，或加上 --missing={ $cell }。
table-rows-ignored = 有 { $n } 行是合计、平均或说明文字，已忽略：{ $labels }。
table-no-label = { $place }：{ $what }是 { $cell }，这是缺失值的记号。
    请填写，或删除这一行。
table-or-factor = 如果这一列是类别，请写成 factor({ $column }) 或使用 --factor。
table-name-column-with = 请用 { $flag } 指定正确的列。
