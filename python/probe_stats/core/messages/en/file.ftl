file-unreadable = { $path } cannot be read: { $cause }.
file-too-large = { $name } is larger than the limit of { $limit } MB.
file-not-text = { $name } is not text, or its encoding was not recognised. Save it as UTF-8, or as .xlsx or .docx.
file-damaged = { $name } is damaged or incomplete. Save or copy it again.
file-unpacks-too-large = { $name } unpacks to more than the limit of { $limit } MB.
file-unwritable = { $path } cannot be written: { $cause }.
file-in-use = { $path } is open in another program, such as Excel, Word or WPS, or is read-only.
    Close it and try again. Everything recorded so far is safe, and no call is paid for twice.
file-would-replace = The result would replace your file { $name }. Save it in another folder (--out).
file-old-excel = { $name } is an old .xls workbook, or has a password. Save it as .xlsx or CSV.
file-empty = { $name } is empty.
file-bad-workbook = { $name } is not an .xlsx workbook that can be read. Save it again.
file-no-idioms = { $name } holds no idioms. Put one Chinese idiom on each line.
file-bad-record = { $name }, line { $line } is not a valid record ({ $why }).
    Restore the file from a copy, or correct that line.
file-not-recorded = { $path } cannot be written: { $cause }.
    Everything recorded so far is safe. Fix the problem, then run the command again.
file-unknown-part = study.toml, hypotheses.{ $part }: should be one of { $names }, not { $given }.
file-too-complex = { $name } has a part with more than the limit of { $limit } XML elements.
file-huge-sheet = { $name }: the sheet "{ $sheet }" spans more than the limit of { $limit } cells.
    Delete any stray cell far below or to the right of the table, or save the table as CSV.
file-not-json = { $name }, line { $line } is not a JSON object.
    Put one whole {"{"}"essay": …{"}"} on each line, or all of them in one list.
