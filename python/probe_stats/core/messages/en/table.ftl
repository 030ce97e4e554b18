table-unclear-comma = could hold a decimal comma or a thousands separator
table-not-a-number = is not a number
table-too-large = is too large
table-open-quote = { $name }, row { $row }: a quotation mark opens a cell and does not close it.
    Remove the mark, or save the table from a spreadsheet.
table-row = { $name }, row { $row }
table-rounded-id = { $place }: the id { $id } looks like a long number that a spreadsheet rounded.
    Format the column as text and enter the ids again.
table-twin-ids = { $place }: the ids { $a } and { $b } differ only in case, width or spacing.
    If they are the same id, spell them the same way. Otherwise rename one of them.
table-bad-cell = { $place }: the { $what } { $cell } { $why }.
table-value-of = { $column } value
table-noun = { $key }
table-empty-cell = { $place }: the { $what } is empty.
    Fill it in on every row, or delete the row.
table-no-sheet = { $name } has no sheet { $sheet }. Its sheets are { $sheets }.
table-not-a-workbook = { $name } has no sheet { $sheet }. It is not a workbook.
table-several-sheets = { $name } has such a table on several sheets: { $sheets }.
    Save the right one as a file of its own, or name it if this step takes a sheet.
table-none = { $name } holds no table.
table-no-column = { $name } has no { $what } column. Its columns are { $columns }.
table-no-named-column = { $name } has no column { $column }. Its columns are { $columns }.
table-name-column = Name the right column, or change its header in the file.
table-column-twice = { $name } has two columns named { $column }. Give each its own name.
table-column-reused = { $name }: the column { $column } cannot be used for two things at once.
table-too-wide = { $name } has more than the limit of { $limit } columns.
table-extra-cells = { $name }, row { $row } has more cells than the header.
    Give every column a name, and put quotes around a cell that holds the separator.
table-too-long = { $name } has more than the limit of { $limit } rows.
table-no-rows = { $name } has a header and no rows.
table-summary-row = { $place }: { $cell } looks like a summary of the rows above.
    Delete the row, or rename it if it is data.
table-means-row = { $place } holds the means of the rows above.
    Delete the row, or move it up if it is data.
table-formula = { $place }: the workbook holds the formula { $cell }, but not its value.
    Open the workbook in a spreadsheet program, recalculate it and save it.
table-the-table = The table
table-failed = { $n } { PLURAL($n, "row counts as a failed call", "rows count as failed calls") }, as the column { $column } says (first: { $at }).
table-far = { $place }: the { $what } { $value } does not fit the rest ({ $low } to { $high }).
    If it is a slip, correct it. If it stands for no value, add --missing={ $value }. If it is real, add --missing=none.
table-name-missing = If it stands for no value, leave the cell empty or add --missing={ $cell }.
table-rows-ignored = { $n } { PLURAL($n, "row of totals, means or labels is", "rows of totals, means or labels are") } ignored: { $labels }.
table-no-label = { $place }: the { $what } is { $cell }, which marks a missing value.
    Fill it in, or delete the row.
table-or-factor = If the column contains categories, write factor({ $column }) or give --factor.
table-name-column-with = Name the right one with { $flag }.
