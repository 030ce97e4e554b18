review-help = Check the variants against the checklist.
review-export-help = Write an offline page, or a workbook, of the variants that await review.
review-export-help-out = The .html or .xlsx file to write.  [default: in the study's forms/]
review-export-help-conditions = Export only these conditions.
review-export-help-all = Also export the variants that already have a decision.
review-export-help-spot-check = Draw N approved variants at random for a second review.
review-export-help-language = The language of the form.  [default: the study's]
review-import-help = Record the decisions in FILES, which are .csv files saved by the page, or filled workbooks.
review-import-help-reviewer = The name of the reviewer.  [default: as the file says]
review-import-help-as-latest = Where this file differs from the record, take the file's answers.
review-import-help-model-labelled = Record that a model made these decisions, not a person.
review-rates-help = Show each condition's failure rate in the automatic checks, the first review and the spot check.
review-none-approved = No variant is approved yet.
review-none-waiting = No variant awaits review.
review-no-variants = The study has no variants yet.
review-exported = { $n } variants to review
review-return-workbook = Have the workbook filled in, and import it.
review-return-page = The page saves a .csv file. Import it when the review is done.
review-imported = { $file }: { $approve } approved, { $edit } edited, { $reject } rejected; { $unchanged } on record already, { $undecided } undecided.
review-waiting = Awaiting review: { $n }.
review-suffix = The name { $file } should end in .html or .xlsx.
review-exists = { $path } exists, and may contain a reviewer's work. Choose another file name.
review-misses-dose = { $place }: this text misses its dose, so it cannot be approved. { $problems }
    Edit it again, or reject it.
review-spot-check-edit = { $place }: a spot check can approve or reject, but it cannot edit.
review-edit-unchanged = { $place }: the edited text is the variant unchanged.
    Take the edit back, and approve the variant.
review-outdated = These decisions were ignored, because the variant has been replaced since: { $names }.
review-redo = You can make the rejected variants again.
review-spot-check-rejects = The spot check rejects { $names }. The report counts this, but the approvals stay unless you decide again.
review-no-reason = Rejected with no failed item and no note: { $names }. Ask the reviewer for the reason, and import it.
review-edit-aside = { $place }: the edit adds words that look like a name or a teacher's mark: { $words }.
    Judges see the whole text. Reword it, and put any remark in the note.
review-decided-elsewhere = A decision was changed in another window meanwhile. This page now shows the one on record.
review-place = { $name } ({ $row })
review-refused = { $n } { PLURAL($n, "row was", "rows were") } not recorded; the others were. A refused edit waits as a draft on the next review page.
review-conflict = { $row }. If the file is right, import it again as the latest.
