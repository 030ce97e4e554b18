document-contents = 目录
document-table = 表 { $n }
document-figure = 图 { $n }
document-column-low = { $name }：下限
document-column-high = { $name }：上限
document-column-after = { $name }：扰动后
document-column-mark = { $name }：标记
document-group = { $label }：{ $name }
