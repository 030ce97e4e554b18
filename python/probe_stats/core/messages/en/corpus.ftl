corpus-help = Import, correct and remove essays, and freeze the sample.
corpus-import-help = Add the essays at PATH to the study.

    PATH is a CSV, TSV, xlsx or JSON Lines file, one .txt or .docx essay, or a folder of them with score sheets. A score sheet alone corrects the scores of the study's essays. Columns with the usual English or Chinese names need no options.
corpus-import-help-essay = The column of ids.
corpus-import-help-text = The column of texts.
corpus-import-help-title = The column of titles.
corpus-import-help-task = The column of writing tasks.
corpus-import-help-human = The column of human scores.
corpus-import-help-human-scale = The scale of the human scores.  [default: the study's; ASAP's own for ASAP]
corpus-import-help-task-text = The writing task of essays that have none.
corpus-import-help-scores = The score sheet for a folder of essays.
corpus-import-help-sheet = The sheet of a workbook.
corpus-import-help-set = Import only this essay_set of an ASAP file.
corpus-import-help-source = Where the essays come from, for the report.
corpus-import-help-publishable = Whether a bundle may include the texts. Give it with every import: without it, the permission is withdrawn.
corpus-import-help-replace = Replace the text of an id that the study already has.
corpus-freeze-help = Draw a seeded sample, stratified by human score, and freeze it with its human SD.
corpus-freeze-help-n = How many essays.  [default: 100, or all if there are fewer]
corpus-freeze-help-replace = Draw again, and replace the frozen sample.
corpus-freeze-help-keep-pilot = Allow the pilot's essays to be drawn.
corpus-freeze-help-keep-human-sd = After a change of scale, confirm that human_sd in study.toml is still right.
corpus-imported = { $total } essays: { $added } added, { $updated } updated, { $unchanged } unchanged. { $scored } have a human score.
corpus-flagged = Flagged { $kind } ({ $n }): { $essays }
corpus-withdrawn = { $n } { PLURAL($n, "essay is", "essays are") } no longer publishable. Do not pass on a report or a bundle that was made before now: make it again.
corpus-withheld = A bundle will withhold these texts, unless you allow them to be published.
corpus-scale-order = The human scale takes the lowest score and then the highest.
corpus-which-scale = { $place }: this human score is new, and the study's scale has changed to { $scale } since its other scores were imported.
    Say which scale this file's scores are on.
corpus-outside = { $place }: the human score { $score } is outside the scale { $scale }.
    Correct the score, or give the corpus's own scale.
corpus-no-such-set = { $file } has no essay of set { $set }. Its sets are { $sets }.
corpus-no-sets = { $file } has no essay of set { $set }. It has no essay_set column.
corpus-twin = { $place }: the id { $name } differs only in case, width or spacing from the study's { $twin }.
    If they are the same essay, spell them alike. If not, rename one of them.
corpus-id-taken = { $place }: the study has another text under the id { $name }.
    Give this essay an id of its own, or replace the old text. Its variants must then be made again.
corpus-scale-kept = A score keeps the scale of its first import, unless you give another.
corpus-several-sets = The sets { $sets } have different tasks and scales. A study normally takes one, and the whole ASAP file is for the gate.
corpus-not-in-sample = The sample is frozen already, and the new essays are not in it.
corpus-freeze-again = The human scores have changed. Freeze the sample again.
corpus-low-scores = The human scores run only from { $low } to { $high }, so they may not be on the study's scale of { $scale }.
    Give their scale, even if it is { $min }–{ $max }.
corpus-is-chinese = These essays are in Chinese, but the study is for English ones: { $essays }.
    Leave them out, or start a study for Chinese essays.
corpus-is-not-chinese = These essays are not in Chinese, but the study is for Chinese ones: { $essays }.
    Leave them out, or start a study for English essays. The ASAP file is for the gate.
corpus-misread = The punctuation of { $essays } is garbled, as in don¡¯t or don抰, so the file's encoding was not recognised.
    Save it as UTF-8, .xlsx or .docx, and correct any such marks that it still shows.
corpus-garbled = Some characters were lost before the import (�) in { $essays }.
corpus-repaired-radicals = Look-alike radicals, as copied from a PDF, were changed to ordinary characters in { $essays }.
corpus-repaired-spaces = The spaces between Chinese characters were removed in { $essays }.
corpus-line-name = A line in { $essays } seems to identify the writer: { $line }. Once imported, such essays are held back until you remove or keep those words.
corpus-line-mark = A line in { $essays } seems to be a teacher's mark or comment: { $line }. Once imported, such essays are held back until you remove or keep those words.
corpus-corrected = Human scores corrected ({ $n }): { $changes }.
corpus-references-hold = The analysis does not use the corrected scores of { $essays }, because the freeze took the teachers' reference scores.
corpus-empty-score = This import has no score for { $essays }, so the recorded scores stay.
corpus-copy-scored = The study already has the text of { $essays } under another id, with another score, which stays. To correct a score, use the id that the study has.
corpus-amend = The sample now differs from the registration. Record that as an amendment.
corpus-freeze-help-reserve = How many more essays stand by for variants that fail or are rejected.  [default: a fifth of --n]
corpus-clean-help = Show the names, class lines and teachers' marks in the essays, and remove or keep them.

    No judge sees such an essay until you have decided. Give ids to decide on those essays alone.
corpus-clean-help-remove = Delete the words that are shown from the essays.
corpus-clean-help-keep = They belong to the essays, and judges may see them.
corpus-repaired-traditional = Traditional characters were changed to Simplified ones in { $essays }.
corpus-repaired-wrapped = Lines that broke inside sentences were joined into paragraphs in { $essays }.
corpus-unrepaired = The study holds { $essays } with Traditional characters, broken lines, stray spaces or radicals, so the counts are too low. To repair them, import the file again and replace the old texts.
corpus-edit-help = Correct the id, the title or the human score of one essay, or say whether essays may be published.
corpus-edit-help-id = The new id.
corpus-edit-help-title = The new title.
corpus-edit-help-human-score = The new score, on the scale of the old one.
corpus-edit-help-publishable = Whether a bundle may include the texts. Without an ID, it is set for all essays.
corpus-edit-what = Name one essay and its new id, title or score. Only the permission to publish can be set for several at once.
corpus-remove-help = Take essays out of the study. To bring one back, import it again.
corpus-remove-help-from-sample = Remove them even from the frozen sample. After registration, that needs an amendment.
corpus-removed = Removed { $essays }. To bring an essay back, import it again.
corpus-edited = Essays changed: { $n }.
corpus-in-sample = The frozen sample has { $essays }, so nothing was removed. The sample can go on without them; after registration, the report lists that as a deviation.
corpus-sample-emptied = That would leave fewer than 2 essays in the frozen sample. Import other essays and draw a new sample first.
corpus-edit-id-taken = The id { $name } is empty, or another essay has it. Nothing was changed.
corpus-edit-id-used = The id { $name } must stay, because the sample, a variant or a teacher's form uses it. The report and the bundle show a code in its place. Nothing was changed.
corpus-edit-outside = The human score { $score } is outside this essay's scale, { $scale }. Nothing was changed.
