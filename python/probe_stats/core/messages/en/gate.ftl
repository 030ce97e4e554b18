gate-help = Validate the LLM judges against the human scores in ASAP's training file.

    A judge passes if its QWK on held-out essays is at least the reference minus 0.05. Otherwise the exit status is 4. Every held-out attempt is recorded and reported, so tune the prompts with --development first.
gate-help-development = Use the essays that are set aside for tuning prompts. This gives no verdict.
gate-help-judge = Validate only this judge. You can repeat this option.
gate-not-applicable = The gate is not applicable: it is for LLM judges that give absolute scores.
gate-title = ASAP set { $set }, { $split } essays
gate-remarks = { $judge }: { $remarks }
gate-failures = Failed calls: { $causes }.
gate-attempts = It has { $n } held-out attempts on record.
gate-advice = A judge failed the gate. Improve the prompts with trials, or try another model.
    If neither works, the protocol's fallback is to compare pairs.
gate-unfinished = The run was stopped before all its calls were made.
gate-lowered = { $judge } took the gate with { $key } = { $value }, which cannot be lowered after the calls.
    Put it back. Then improve the prompt with trials, try another model, or compare pairs.
gate-barred-not-run = { $judge } has not taken the gate.
gate-barred-failed = { $judge } did not pass the gate.
gate-barred-changed = { $judge } needs a new pass, because its settings, the prompt or [gate] changed after the last one.
gate-take = Have the judges take the gate.
gate-no-set = { $place }: the essay { $name } has no essay_set.
gate-twice = { $place }: the essay { $name } is there twice.
gate-bad-essay = { $place }: an essay of set { $set } needs a text and a domain1_score from { $low } to { $high }.
    Use ASAP's training file as it was published.
gate-too-long = { $place }: the essay { $name } is longer than the limit of { $limit } characters.
gate-empty-set = { $file } has no essay of set { $set }, which [gate] names.
gate-too-few = The { $split } split needs { $needed } essays, and this file has { $n } for it.
    Use the whole ASAP file, or ask for fewer.
