call-key-garbled = { $variable } contains characters that an API key cannot have. Set it again.
call-key-missing = { $judge } needs an API key ({ $variables }), and has none.
call-undated = { $judge }: { $model } is not a dated version, so the provider can change the model without notice. Use a dated name if there is one, and finish the calls within a few days.
call-always-thinks = { $judge }: { $model } is reported to always think before it answers, so it may ignore temperature 0.
call-thinks = { $judge } thinks before it answers, so it may ignore temperature 0.
call-changed = { $judge }: the server now answers with the { $what } { $now }, not { $before } as before.
    Scores of two models are never pooled, so that reply is recorded but not used. Go back to the first model, or restart this judge with the new one, which pays for all its calls again.
call-stopped = { $judge }: { $what } ({ $cause }).
    { $advice }
call-preflight-failed = The preflight call, which tests the connection, failed
call-preflight-no-connection = No server can be reached at { $address }
call-preflight-not-found = The server has no chat API at { $address }, or no model named { $model }
call-preflight-malformed = The server at { $address } answers, but not as a chat API does
call-preflight-bad-key = The server at { $address } does not accept the API key
call-preflight-unknown-model = The server at { $address } has no model named { $model }
call-preflight-rejected = The server refuses the settings of the preflight call to { $model }
call-preflight-timeout = The server at { $address } did not answer in time
call-preflight-empty = { $model } answered the preflight call with no text
call-preflight-incomplete = The server at { $address } does not say that its replies are complete
call-other-model = { $judge }: you asked for { $model }, but the server answers as { $returned }.
call-prompt-cut = The server cuts long prompts to { $n } tokens, so the model did not see the whole text
call-proxy = The proxy for { $address } cannot be used. Its address in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must look like http://HOST:PORT or socks5://HOST:PORT.
call-proxy-no-socks = A SOCKS proxy is set, and it needs a package that is missing. Install it: pip install socksio
call-reread = probe-stats now reads replies by better rules, so the replies on record were read again. No call was made.
call-reread-counts = { $judge }, { $purpose } calls: { $gained } now readable, { $changed } with a different result, { $lost } no longer used.
call-reread-gate = The gate's verdict may change. Take the gate again: it uses the replies on record.
call-failed-in-a-row = { $n } calls in a row failed
call-refused = The provider refused the call
call-long-wait = The provider asks for a wait of { $seconds } seconds
call-silent = { $judge } has given no answer for { $seconds } seconds. Its server may be overloaded, or the network may be down. You can wait, or stop now and do the rest later.
call-heard = { $judge } answers again.
call-waiting = { $judge }: the provider asks for a wait of { $seconds } seconds. The calls then go on.
call-advice = Start this step again later. If this keeps happening, choose another model.
call-advice-no-balance = The account has no balance. Add money to it, then start this step again.
call-advice-bad-key = Copy the API key again from the provider's site, and check that it is allowed to use this model.
call-advice-not-found = Check the model's name and the server's address. The model may have been retired.
call-advice-unknown-model = Check the model's name. The model may have been retired.
call-advice-quota = The account's free quota, or its limit for this period, is used up. Raise it on the provider's website, or wait until it is renewed.
call-advice-no-connection = Check the server's address, the network, and any proxy (HTTPS_PROXY or ALL_PROXY).
call-advice-malformed = Check the server's address. It usually ends in /v1.
call-advice-timeout = Start this step again later. If this keeps happening, wait longer for each reply.
call-advice-prompt-cut = Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, then start this step again.
call-advice-throttled = Start this step again later. If this keeps happening, make fewer calls at once.
call-advice-program-error = Fix the judge's program, then run the command again.
call-advice-truncated = Replies of { $judge } were cut short. Allow longer replies, and the next run asks for them again.
call-advice-rejected = Check the model's name, and any extra settings that you gave it. A judge must accept temperature 0.
call-interrupted = The run was interrupted.
call-over-budget = The budget stopped the run: { $spent } of { $cap } { $currency } is spent, and the next call could exceed the cap.{ $more }
    Every reply is kept. Raise the cap, or continue with fewer calls.
call-half-budget = Less than half the budget is left: { $spent } of { $cap } { $currency } is spent.{ $more } You can continue with fewer calls.
call-draining = Waiting to record { $n } { PLURAL($n, "reply that is", "replies that are") } still on the way.
call-locked = probe-stats is already making calls for this study, in another window.
    Wait until that ends, or stop it. Then try again.
call-sibling-locked = probe-stats is already making calls for this study, or for one that shares its cap.
    Wait until that ends, or stop it. Then try again.
call-sibling-lost = { $file } says that { $folder } shares the cap, but no study is there, so its spending is unknown.
    Correct the path in that file. If the study is gone, remove the path, and add what it spent to budget.carried.
call-sibling-unreadable = The study in { $folder } shares the cap, but cannot be read.
    { $cause }
call-sibling-currency = The study in { $folder } counts in { $theirs }, and this one in { $ours }. Studies that share a cap need the same budget.currency.
call-spent-shared = { $line } Other studies account for { $shared } of all this.
call-progress = { $finished } of { $total } { $unit }, { $failed } failed; { $spent } of { $cap } { $currency } spent
call-unit-calls = calls
call-unit-variants = variants
call-unit-done = done
call-spent = Spent so far: { $spent } of { $cap } { $currency }.{ $more }
call-unconfirmed = {" "}Up to { $n } more is unconfirmed, for calls whose cost the server did not report. The cap counts this too.
call-none = There is no call to send. { $spent }
call-label-input_tokens = tokens in
call-label-output_tokens = tokens out
call-label-likely_cost = likely { $currency }
call-label-most_cost = at most { $currency }
call-all-judges = all judges
call-dry-run = { $spent } The calls above have not been sent yet. Retries would add to them.
call-likely-over = The likely cost exceeds the cap, so the run would stop before it is complete.
call-help-dry-run = Show the calls and their cost, and send nothing.
call-unscored = { $judge }: { $n } of { $total } replies gave no score ({ $cause }), so the run stopped. Two of them:
    { $first }
    { $second }
    { $advice }
call-advice-off-scale = The scale is { $low }–{ $high }. Give every band of the rubric in points of this scale, not in percent. Or change the scale to the one that the judge uses.
call-advice-unreadable = Make the last lines of the prompt ask more plainly for one JSON object and nothing else, or choose another model.
call-advice-no-probabilities = The server must return token probabilities, and each score from { $low } to { $high } must be a single token, as 1 to 9 are. Change the scale or the server, or have this judge score without probabilities.
call-no-probabilities = { $judge }: the preflight call gave no usable probabilities for a score.
    { $advice }
call-outage = { $judge } is out of service ({ $cause }), so the run stopped.
    No call is lost. Start this step again later: it sends only what is missing.
call-gate-unanswered = { $judge }: the server did not answer { $n } { PLURAL($n, "call", "calls") }, so the gate has no verdict yet. Take the gate again later: it sends only those calls.
call-misread = calls.jsonl has been changed: in { $n } { PLURAL($n, "call", "calls") }, the recorded result is not what the reply gives. The first has the id { $id } ({ $call }).
    Restore the file from a copy, or delete those lines so that the calls are made again.
call-key-misplaced = this looks like an API key. Remove it from the file. A key belongs in an environment variable, or in the app's key field
call-new-prompt = The rewriting prompt has changed, so { $n } { PLURAL($n, "variant is", "variants are") } made again. If you undo the change, the earlier ones and their reviews count again.
