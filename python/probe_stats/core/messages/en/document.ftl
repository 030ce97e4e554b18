document-contents = Contents
document-table = Table { $n }
document-figure = Figure { $n }
document-column-low = { $name }: lower limit
document-column-high = { $name }: upper limit
document-column-after = { $name }: after
document-column-mark = { $name }: mark
document-group = { $label }: { $name }
