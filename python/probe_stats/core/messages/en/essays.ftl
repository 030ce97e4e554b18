essays-id-twice = { $place }: the id { $id } is used twice (also { $first }).
    Give each essay an id of its own.
essays-too-long = { $place }: the essay is longer than the limit of { $limit } characters.
essays-too-many = { $name } has more than the limit of { $limit } essays.
essays-summaries-ignored = These rows were ignored, because they are totals or means: { $ids }.
essays-no-score-advice = Leave the cell empty if the essay has no score.
essays-no-documents = No essays were found. Give Word (.docx) or .txt files, or an Excel or CSV table.
essays-files-ignored = These files were ignored, because they are neither .txt nor .docx: { $names }. If one is an essay, save it as .docx.
essays-no-sheet = No score sheet came with these files. Add one, or ask teachers for reference scores later.
essays-titles-differ = { $n } { PLURAL($n, "score was", "scores were") } left out, because the title in the score sheet is not the essay's: { $ids }. If the score is right, correct the title and import again.
essays-no-file = { $name } names essays that are neither among the files nor in the study: { $ids }.
    An id must be its file's name, leading zeros included. Correct or delete those rows.
essays-several-rows = { $name } has several rows for { $ids }.
essays-bad-docx = { $name } is not a .docx that can be read. Save it again.
essays-tracked-changes = { $name } has tracked changes. Accept or reject them, and save it.
essays-other-format = { $name } is in a format that cannot be read, or has a password. Save it as .docx or .txt, without a password.
essays-embedded = { $name } holds an embedded document that cannot be read.
    Open the file in Word and save it, which turns that part into ordinary text.
essays-one-essay = { $name } was read as one essay. If it is a table, name its columns.
essays-unknown-part = A part of the kind { $part } was not understood in { $names }. Compare the imported text with the file.
essays-word-hidden = Hidden text was left out of { $names }.
essays-word-placeholder = The prompt in a form field that was not filled in was left out of { $names }.
essays-word-picture = Pictures, shapes or objects were left out of { $names }, with any words in them.
essays-word-header = The page header or footer was left out of { $names }.
essays-word-footnote = Footnotes or endnotes were left out of { $names }.
essays-word-comment = Comments were left out of { $names }.
essays-word-symbol = Characters in a symbol font were left out of { $names }.
essays-word-field = A field with no stored text was left out of { $names }. Type its text in its place.
essays-word-equation = An equation in { $names } was read as plain characters, without its layout.
essays-word-numbering = The automatic numbering in { $names } is of an unusual kind, and may differ from what Word shows.
essays-word-table = Each cell of a table in { $names } was read as a paragraph.
essays-word-text-box = A text box in { $names } was read after the paragraph that it is attached to. Check that it belongs there.
essays-word-web-page = Part of { $names } is an embedded web page. Its text was read, without any pictures. Compare it with the file.
essays-word-pinyin = The pinyin above characters was left out of { $names }.
essays-several-scores = { $name } has several columns of scores: { $columns }.
    Name the one with the essay's own score.
essays-shifted = { $place }: the row of { $id } has the title { $title }, which is that of the file { $of }. Its score may belong to that file too.
    Correct the rows. If only the titles are wrong, delete that column.
essays-other-titles = Most titles in the score sheet are not those of the essays ({ $ids }), so its scores may belong to other essays.
    Use the right sheet. If only the titles are wrong, delete that column.
essays-table-ignored = A table was ignored, because it cannot be read as a score sheet. { $cause }
essays-sheet-alone = { $name } was read as a score sheet, but no essay has its ids, such as { $ids }. Its columns are { $columns }.
    Import the essays first or with it. An id must be its file's name, leading zeros included; if another column has those names, or the essays' texts, name it.
essays-two-scores = { $place }: { $id } has another score in { $first }.
    Give only the right file or worksheet, or correct the row.
essays-no-columns = { $name } has no column of texts and none of scores. Its columns are { $columns }.
    Name the right column, or change its header in the file.
essays-archive = { $name } is an archive. Unpack it, and import the folder.
essays-withheld = These essays cannot be imported, because their bundle withholds the texts: { $ids }.
