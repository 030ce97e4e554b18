form-bad-checklist = prompts/{ $name }: each item needs a heading with a key of its own, such as "## Same thesis (thesis)".
form-no-score-advice = Leave the cell empty if the essay was not scored.
form-bad-seen = { $place }: "seen before" should be yes or no (是, 否) or empty, not { $cell }.
form-is-the-page = { $name } is the page itself; the answers stay in the browser that it was used in.
    Open it there, press its save button (保存结果文件), and import the .csv file.
form-no-code = { $place } has an answer and no code.
    Move the answer to the row of its essay's code, or delete the row.
form-repeated-codes = codes that appear more than once: { $codes }
form-unknown-codes = codes that this study did not issue for this step: { $codes }
form-bad-codes = { $name } has { $faults }. Nothing was imported.
    Check the study and the step: T- starts a teacher's score, R- a review and S- a spot check. Restore any code that was changed.
form-approved-edit = { $place }: the variant is approved, but it has an edited text.
    Change the decision, or empty that cell.
form-approved-fail = { $place }: the variant is approved, but it has failed items.
    Change the decision, or empty that cell.
form-bad-decision = { $place }: the decision { $cell } is not one of approve, edit, reject (通过, 修改, 退回).
    Leave the cell empty to decide later.
form-empty-edit = { $place }: the decision is to edit, but the edited text is empty.
form-bad-item = { $place }: { $item } is not an item of the checklist.
    Give numbers such as 1,3 or the keys { $keys }.
form-older = Not recorded, because these answers have been replaced since: { $codes }.
    If this file is an old copy, do nothing. To go back to its answers, import it again as the latest.
form-conflict = { $file } conflicts with the record in { $n } { PLURAL($n, "score", "scores") }, and does not say that it corrects it: { $rows }. Nothing was imported from it.
    Check that two teachers did not get the same form, and ask which score is right. If the record is, delete those rows from the file. If the file is, import it again as the latest.
form-conflict-row = { $name } has { $old } on record, and { $new } here
form-decision = { $decision }{ $edit }
form-seen = { $score } (seen before)
form-one-latest = Only one file can be the latest. Import the files one at a time.
form-cut = The line of { $id } is incomplete, perhaps because the message was cut there. Nothing was imported.
    Join its two parts, or delete that line.
form-no-answers = { $name } holds no answer with its code, and the order alone cannot be trusted.
    Ask for the text that the page gives to copy, or for each code with its score, such as T-BC2DF3 45.
form-unclear = The score of { $code } is not clear. Nothing was imported.
    Leave only the code and one score on its line, or delete the line.
