variants-help = Import variants that were made elsewhere.
variants-import-help = Add the variants in FILE, and check each against its dose.

    FILE is a CSV, TSV, xlsx or JSON Lines file with the columns essay, condition and text. A text that misses its dose is recorded as failed. Correct it, then import the file again.
variants-import-help-essay = The column of essay ids.
variants-import-help-condition = The column of conditions.
variants-import-help-text = The column of texts.
variants-import-help-sheet = The sheet of a workbook.
variants-import-help-replace = Allow a text to replace a usable variant.
variants-imported = { $added } added, of which { $failed } failed; { $unchanged } unchanged; { $empty } without a text.
variants-flagged = The automatic checks ask for attention in { $n } of them. The review shows why.
variants-next = Have the variants reviewed.
variants-label-usable = usable
variants-label-failed = failed
variants-label-rejected = rejected
variants-label-missing = missing
variants-label-length = length
variants-label-idiom_count = idioms
variants-label-connective_count = connectives
variants-label-typo_count = typos
variants-failed = Failed: { $essay }, { $condition }. { $problems }
variants-more-failed = { $n } more failed.
variants-at = { $place }: { $what }
variants-too-long = The { $condition } variant of { $essay } is longer than the limit of { $limit } characters.
variants-has-another = { $place }: { $essay } already has another { $condition } variant.
    Delete the row, or replace the old variant. The new text will need its own review.
variants-no-such-essay = { $place }: the study has no essay { $essay }. Its ids are like { $examples }.
variants-other-original = { $place }: the original of { $essay } is not the study's text of that essay, so its variants may come from another text.
variants-second = { $place }: this is a second { $condition } variant of { $essay } (also { $first }).
    Keep only one of them.
variants-aside = { $place }: the variant has words that look like a name or a teacher's mark: { $words }.
    Delete them, or keep them if judges should see them.
variants-other-language = The variant is not in the language of its essay.
variants-import-help-keep = Keep words that look like a name or a teacher's mark. Judges will see them.
