file-unreadable = 无法读取 { $path }：{ $cause }。
file-too-large = { $name } 超过了 { $limit } MB 的大小上限。
file-not-text = { $name } 不是文本文件，或无法识别它的编码。请另存为 UTF-8，或另存为 .xlsx、.docx。
file-damaged = { $name } 已损坏或不完整。请重新保存或复制。
file-unpacks-too-large = { $name } 解压后超过了 { $limit } MB 的大小上限。
file-unwritable = 无法写入 { $path }：{ $cause }。
file-in-use = { $path } 正在被别的程序（如 Excel、Word 或 WPS）打开，或者是只读文件。
    请关闭它再试一次。已有的记录都还在，已完成的调用不会重复付费。
file-would-replace = 结果会覆盖您自己的文件 { $name }。请另选一个文件夹保存（--out）。
file-old-excel = { $name } 是旧版 .xls 工作簿，或者设有密码。请另存为 .xlsx 或 CSV。
file-empty = { $name } 是空文件。
file-bad-workbook = { $name } 不是可以读取的 .xlsx 工作簿。请重新保存。
file-no-idioms = { $name } 中没有成语。请每行写一个成语。
file-bad-record = { $name } 第 { $line } 行不是有效的记录（{ $why }）。
    请用备份恢复这个文件，或改正这一行。
file-not-recorded = 无法写入 { $path }：{ $cause }。
    已有的记录都完好。请解决问题后重新运行命令。
file-unknown-part = study.toml 的 hypotheses.{ $part } 应为 { $names } 之一，而不是 { $given }。
file-too-complex = { $name } 中有一部分超过了 { $limit } 个 XML 元素的上限。
file-huge-sheet = { $name }：工作表“{ $sheet }”的范围超过了 { $limit } 个单元格的上限。
    请删除远在表格下方或右侧的多余单元格，或把表格另存为 CSV。
file-not-json = { $name } 第 { $line } 行不是 JSON 对象。
    请每行写一个完整的 {"{"}"essay": …{"}"}，或把它们都放进一个列表。
