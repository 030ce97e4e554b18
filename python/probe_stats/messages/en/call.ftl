call-key-garbled = { $variable } contains characters that an API key cannot have. Set it again.
call-key-missing = { $judge } needs an API key, and { $variables } is not set.
    Set it in this terminal: export { $variable }=...
call-undated = { $judge }: { $model } is not a dated version, so the provider can change the model without notice. Use a dated name if there is one, and finish the calls within a few days.
call-always-thinks = { $judge }: { $model } is reported to always think before it answers, so it may ignore temperature 0.
call-thinks = { $judge } thinks before it answers, so it may ignore temperature 0.
call-changed = { $judge }: the server now answers with the { $what } { $now }, not { $before } as before.
    Scores of two models are never pooled, so that reply is recorded but not used. Go back to the first model, or give the judge a new name in study.toml to start again with this one.
call-stopped = { $judge }: { $what } ({ $cause }).
    { $advice }
call-preflight-failed = The preflight call, which tests the connection, failed
call-failed-in-a-row = { $n } calls in a row failed
call-refused = The provider refused the call
call-long-wait = The provider asks for a wait of { $seconds } seconds
call-advice = Every reply is in calls.jsonl. Look at its last lines.
call-advice-no-balance = The account has no balance. Add money to it, then run the command again.
call-advice-bad-key = Check the API key, and check that it is allowed to use this model.
call-advice-not-found = Check `model` and `base_url` in study.toml. The model may have been retired.
call-advice-no-connection = Check the network, and check `base_url` in study.toml.
call-advice-throttled = Lower `concurrency` in study.toml, or run the command again later.
call-advice-truncated = Raise `max_tokens` in study.toml.
call-advice-rejected = Check `model` and `extra` in study.toml. A judge must accept temperature 0.
call-interrupted = The run was interrupted.
call-over-budget = The budget stopped the run: { $spent } of { $cap } { $currency } is spent, and the next call could exceed the cap.
    Every reply is kept. Raise budget.cap in study.toml, or see: probe-stats fallback budget
call-half-budget = Over half the budget is spent: { $spent } of { $cap } { $currency }. To continue with fewer calls, see: probe-stats fallback budget
call-draining = Waiting to record { $n } { PLURAL($n, "reply that is", "replies that are") } still on the way.
call-locked = Another probe-stats command is making calls for this study.
    Wait until it ends, or stop it. Then run this command again.
call-progress = { $finished } of { $total } { $unit }, { $failed } failed; { $spent } of { $cap } { $currency } spent
call-unit-calls = calls
call-unit-variants = variants
call-unit-done = done
call-spent = Spent so far: { $spent } of { $cap } { $currency }.
call-wrote = Wrote { $path }
call-none = There is no call to send. { $spent }
call-header = judge|calls|tokens in|tokens out|likely { $currency }|at most { $currency }
call-all-judges = all judges
call-dry-run = { $spent } Nothing was sent. These figures do not include retries.
call-likely-over = The likely cost exceeds the cap, so the run would stop before it is complete.
call-truncated = Some replies were truncated. Raise that judge's max_tokens, and the next run will ask for them again.
call-help-dry-run = Show the calls and their cost, and send nothing.
