essays-scores-without-folder = --scores can only be used with a folder of essays. A table holds its own scores.
essays-id-twice = { $place }: the id { $id } is used twice (also { $first }).
    Give each essay an id of its own.
essays-too-long = { $place }: the essay is longer than the limit of { $limit } characters.
essays-too-many = { $name } has more than the limit of { $limit } essays.
essays-summaries-ignored = These rows were ignored, because they are totals or means: { $ids }.
essays-no-score-advice = Leave the cell empty if the essay has no score.
essays-not-json = { $name }, line { $line } is not a JSON object.
    JSON Lines has one whole {"{"}"essay": …, "text": …{"}"} on each line.
essays-several-sheets = { $folder } has several score sheets: { $names }.
    Name the right one with --scores.
essays-no-documents = { $folder } holds no .txt or .docx file.
essays-files-ignored = These files were ignored, because they are neither .txt nor .docx: { $names }.
essays-no-sheet = No score sheet was found; name one with --scores.
essays-titles-differ = Titles on which the file and { $name } differ ({ $n }): { $ids }. The title in the file is kept. Check that the scores in those rows belong to those files.
essays-no-file = { $name } names essays that have no file: { $ids }.
    An id must be its file's name, leading zeros included. Correct or delete those rows.
essays-several-rows = { $name } has several rows for { $ids }.
essays-bad-docx = { $name } is not a .docx that can be read. Save it again.
essays-tracked-changes = { $name } has tracked changes. Accept or reject them, and save it.
