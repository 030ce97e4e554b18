rate-help = Have teachers score a subsample blind.
rate-export-help = Write an offline page, or a workbook, for each teacher and sitting.
rate-export-help-n = How many essays.  [default: from study.toml]
rate-export-help-conditions = Only these conditions, beside the original.
rate-export-help-teachers = How many teachers.
rate-export-help-reference = Collect human scores for the originals that `corpus freeze` takes, or will take.
rate-export-help-language = The language of the forms.
rate-export-help-out = The folder for the forms.  [default: the study's forms/]
rate-export-help-replace = Choose the essays and conditions again.
rate-import-help = Record the scores in FILES: .csv files saved by the page, or filled workbooks.

    You can import part of a sitting. The codes show whose scores they are.
rate-import-help-as-latest = Where this file differs from the record, take the file's answers.
rate-import-help-model-labelled = A model gave these scores, not a teacher.
rate-exported = { $n } essays, as: { $conditions }.
rate-forms = { $teacher }: { $n } texts in { $sittings } { PLURAL($sittings, "sitting", "sittings") }, about { $hours } h at { $each } min a text.
rate-form = { $teacher }, sitting { $sitting } ({ $n } texts)
rate-keep-blind = Send one sitting at a time, some days apart, and do not say that texts were changed.
rate-next = Import the scores that come back.
rate-reference-conditions = Reference scores are only for the originals. Leave out --conditions.
rate-will-replace = Scores from these forms will replace them.
rate-old-form = { $old } is from an earlier export; send { $new } in its place.
rate-unknown = The teachers cannot rate { $given }: study.toml has { $names }.
rate-no-condition = Name a condition for the teachers to rate beside the original.
rate-lack = only { $ready } of the { $total } essays have an approved variant under each of { $conditions }
rate-too-few = The teachers should rate { $n } essays, but { rate-lack }.
    Finish the review, or choose fewer essays or conditions.
rate-fewer = Fewer than { $n } essays are rated: { rate-lack }.
rate-forms-out = Forms are out for { $n } essays under { $conditions }.
    To change them, { rate-start-again }
rate-text-gone = The teachers' essay { $essay } no longer has an approved { $condition } text.
    Make and approve one, or { rate-start-again }
rate-start-again = choose the essays again. Scores that you have, or receive later, still count.
rate-imported = { $file }: { $n } scores recorded, { $same } on record already, { $missing } missing.
rate-label-teacher = teacher
rate-label-purpose = forms
rate-label-open_sittings = open sittings
rate-label-scored = scored
rate-purpose-blind = blind
rate-purpose-reference = reference
rate-none-open = none
rate-no-key = The study has no { $file }, so no code can be read.
    Make the forms, or restore that file if they were sent already.
rate-rescaled = { $file } was issued for the scale { $old }, and the study now has { $new }.
    Export new forms, or put the scale back while you import this one. Its scores are then converted.
rate-outside = { $place }: the score { $score } is outside the scale { $scale }.
    Ask the teacher, or leave the cell empty.
rate-replaced = Scores that replace a different one on record: { $n }.
rate-outdated = Scores of a text that has been changed since: { $n }. They are kept, but do not count for the new text. Make the forms again for that.
rate-removed = Scores that were ignored, because their essays have been removed: { $n }.
rate-same-essays = These forms have the same essays as before. To get others, the sample must have more essays than the teachers score, and nothing else may change at the same time.
rate-same-reference = These forms have the same essays as before, because reference scores are for the essays that the freeze takes.
