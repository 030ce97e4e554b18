# The command

app-help = Open a local site that takes a study from its start to the report.

    DIR is a study, or a folder for studies. The default is the current folder if it is a study, or else probe-stats-studies in your home folder. Only this computer can reach the site, at the address that is printed.
app-help-port = The port to listen on; 0 takes any free one.  [default: 8642, or any free one]
app-help-no-browser = Print the address, but do not open a browser.
app-not-installed = The app's libraries are not installed. In the project's folder, run: pip install ".[app]"
app-port = Port { $port } cannot be used: { $cause }. Choose another with --port.
app-address = probe-stats is open at { $address }
app-keep-open = Keep this window open while you work; Ctrl-C ends the app. Studies are saved in { $folder }
app-ending = Waiting for the replies under way, which are paid for.

# Refusals

app-forbidden = Open probe-stats at the full address that its window shows. The address changes each time it starts.
app-no-study = There is no such study. It may have been moved or renamed.
app-no-page = There is no such page or file.
app-failed = probe-stats met a fault of its own. Your records are safe. Its window shows the details.
app-check-r = Start probe-stats again, and try once more. If that fails, see docs/install.md. The records are safe.
app-too-large = That is too much at once. The limit is { $size } MB and { $files } files.
app-busy = A step is running. Wait until it ends, or stop it.
app-stale-form = This page is out of date. Open it again from the list of steps.
app-not-a-number = "{ $field }" must be a number.
app-not-a-count = "{ $field }" must be a whole number above 0.
app-no-file = Choose a file first.
app-file-name = The file name { $name } cannot be used. Rename the file.
app-file-twice = Two files are named { $name }. Rename one of them.
app-no-asap = Add the ASAP file on the Gate page first.
app-key-garbled = That is not an API key: it has spaces or characters that no key has. Copy it again.
app-key-misplaced = That text contains an API key, so it was not saved. A key belongs only in the key field.
app-key-shared = In study.toml, models on different servers read the same variable { $variable }, so no key was sent. Give each server its own api_key_env.

# Every page

app-title = { $page ->
    [overview] Overview
    [setup] Models and budget
    [essays] Essays
    [gate] Gate
    [pilot] Pilot
    [freeze] Freeze the sample
    [variants] Variants
    [review] Review
    [register] Registration
    [score] Scoring
    [teachers] Teachers
    [spot_check] Spot check
    [report] Report
    [bundle] Bundle
    [fallback] Fallbacks
    *[edit] Edit a file
    }
app-state = { KEY($state) ->
    [done] done
    [failed] needs attention
    [optional] optional
    *[to-do] to do
    }
app-task = { $task ->
    [demo] Run the demo
    [test] Test the connection
    [gate] Take the gate
    [pilot] Run the pilot
    [power] Work out the sample size
    [variants] Make the variants
    [score] Score the texts
    [analyze] Write the report
    *[bundle] Make the bundle
    }
app-next = Next
app-spent = Spent
app-labelled = { $label }: { $text }
app-folder = Saved in { $folder }
app-save = Save
app-saved = Saved.
app-cancel = Cancel
app-details = The tables in full
app-go-home = Back to the start
app-choose-files = Choose files
app-choose-folder = Choose a folder
app-working = Working…
app-progress = { $finished } of { $total } done; { $failed } failed.
app-stop = Stop
app-may-close = You can close this tab, and the step goes on.
app-stopping = Stopping. The replies under way are paid for, so they are recorded first.
app-stopped = Stopped. Everything done so far is saved. Start the step again to do the rest.
app-died = The step ended before it was finished. Everything recorded so far is saved. Start it again to do the rest.
app-lost = probe-stats does not answer. If its window was closed, start it again and continue this step. What was recorded is saved.
app-ended = The step has ended. See the result.
app-quote = { $task }: about { $price } { $currency }
app-quote-judge = { $judge }: { $calls } calls, about { $likely } { $currency }; at most { $most } without retries.
app-quote-none = No call is needed: the same questions were asked before, and the recorded replies are used.
app-quote-pilot = The variants of { $n } essays are made, and every judge scores them.
app-quote-safe = You can stop at any time. A reply that is on record is not paid for again.
app-retries = A rewrite that misses its dose is asked for again, so the cost can be two or three times this.
app-pay = Agree and start

# Fields

app-field-title = Title of the study
app-field-essays = Language of the essays
app-field-cap = Budget cap
app-field-top = Full marks
app-field-key = API key
app-field-model = Model
app-field-base_url = Server address
app-field-input = Input price (per 1M tokens)
app-field-output = Output price (per 1M tokens)
app-field-task_text = The writing task, for essays that have none (judges and teachers see it)
app-field-human_low = Lowest possible human score
app-field-human_top = Full marks of human scores
app-field-column_essay = Column of ids
app-field-column_text = Column of texts
app-field-column_title = Column of titles
app-field-column_task = Column of tasks
app-field-column_human = Column of human scores
app-field-sheet = Worksheet
app-field-source = Where the essays come from (it goes into the report)
app-field-n = How many
app-field-teachers = Teachers
app-field-pasted = Or paste the text that was sent back
app-field-reason = Reason
app-field-keep = The judge to keep
app-field-language = Language of the report
app-field-authors = Authors for the citation file, one a line (empty: anonymous)
app-field-agreed = Cost

# Home

app-home-lead = This site takes you from your essays to a report, one step at a time. It runs on this computer. Only the calls to the models use the network.
app-home-studies = Continue a study
app-home-demo = See a demo first
app-home-demo-about = A small study with 12 model-written essays and simulated judges. It needs no key, costs nothing, and takes about a minute.
app-home-demo-run = Run the demo
app-home-new = Start a study
app-home-new-start = Start
app-home-needs = What you need
app-home-needs-list = About 130 argumentative essays, in Word or Excel, with human scores if you have them: 100 for the sample, and the rest for a pilot and as reserves.
    API keys for two models, and a few dozen CNY in their accounts.
    The ASAP file of scored English essays, which tests that a model can grade.
    Some hours to review the variants, and two teachers for blind scoring.
app-demo-done = The demo is finished. Its scores are simulated, and say nothing about a real model. Open the report, or look at each step.

# Overview

app-schedule = The protocol's schedule (this is week { $week })
app-deviations = Deviations on record

# Models and budget

app-setup-lead = Choose the models that score and rewrite the essays. You pay their providers for each call.
app-do-key = Paste the API key of { $names }.
app-judges = Judges
app-judges-about = The protocol asks for at least two, best from different providers.
app-rewriter = Rewriter
app-rewriter-about = It makes essays longer, shorter, or richer in idioms. It can share a judge's key.
app-provider = { $provider ->
    [qwen] Qwen (Alibaba Cloud)
    [zhipu] Zhipu GLM
    [deepseek] DeepSeek
    [openai-compatible] Another server
    [simulated] Simulated judge
    *[other] { $provider }
    }
app-add = Add: { $provider }
app-change = Change the key, the model or the prices
app-remove = Remove
app-remove-ask = Remove this model? Its recorded calls stay.
app-model-saved = Saved { $name }. Test its connection next.
app-model-hint = The suggested models and prices are of December 2026. Check both on the provider's site, as the budget is counted from these prices.
app-address-hint = A server that speaks the OpenAI chat protocol. The address usually ends in /v1.
app-key-where = To get a key, sign up with the provider (it may ask for an identity check; ask a parent or a teacher), add some credit, and create an API key:
app-key-hint = A key spends your money, so show it to no one. It is never saved in the study. Leave this empty to keep the key that you gave before.
app-key-remember = Remember the key in this computer's keyring (not on a shared computer)
app-key-state = { KEY($state) ->
    [missing] No key yet. Paste one below.
    [memory] The key is held until the app is closed.
    [keyring] The key is in this computer's keyring.
    [environment] The key comes from an environment variable.
    *[other] No key is used.
    }
app-key-forget = Forget the key
app-key-forgotten = The key is forgotten.
app-no-keyring = This computer has no keyring that can be used. The key is held only until the app is closed.
app-test = Test the connection (one tiny paid call)
app-connected = { $name } answered. The connection works.
app-cost = What the study will cost
app-cost-total = With { $n } essays, the whole study will cost about { $total } { $currency }.
app-cost-parts = Gate { $gate }, rewriting { $rewriting }, scoring { $scoring }. This is a rough guess, without a pilot or reserve essays. Each step gives a closer one and asks before it pays. The work stops at the budget cap.
app-cost-unknown = Add the models, and an estimate appears here. The work stops at the budget cap.
app-registered-already = The study is registered. A change of a model, the full marks or the rubric must be recorded as an amendment. Keys, prices and the budget can change freely.
app-edit-rubric = Read or edit the rubric
app-edit-settings = All settings (study.toml)
app-in-settings = All settings, at the foot of Models and budget
app-edit-prompt = Edit the scoring prompt
app-edit-lead = The text is checked before it is saved. After registration, a change must be recorded as an amendment.
app-other-files = Other settings and prompts

# Essays

app-essays-lead = Add the students' essays. You see how each was read before anything is saved.
app-drop-essays = Drop Word files, a folder or an Excel table here
app-essays-how = Word (.docx): one essay a file, with the title on its first line. The file's name becomes the essay's id, so use numbers, not students' names.
    Their scores: add an Excel table with the columns "id" (the file's name) and "score", together with the files.
    Excel: one essay a row, with the columns "id", "title", "text" and "score".
app-read-lead = Nothing is saved yet. Open some essays below to check that they were read correctly, then import them.
app-would-import = If you import: { $counts }
app-human-scale-hint = Leave both empty if the human scores are on the study's scale, { $low }–{ $top }.
app-publishable = The licence, or the authors and their parents, allow these texts to be published
app-replace-essays = Replace the text of essays whose ids are in the study already
app-columns = Name the columns, the worksheet or the source
app-read-again = Read again with these settings
app-import = Import
app-essays-read = The essays as they were read ({ $n })
app-essay-facts = { $length } { $language ->
    [zh] characters
    *[en] words
    } · human score { $score }
app-flag = { $flag ->
    [empty] empty
    [short] very short
    [duplicate] duplicate of
    [near-duplicate] nearly the same as
    *[other] { $flag }
    }
app-task-of-essay = Task
app-import-again = import it again, with the box ticked that replaces the old text
app-scale-again = Import the essays again, and fill in the top of the human scale.

# Gate

app-gate-lead = First show that each judge can grade at all. It scores English essays from the public ASAP set, and its scores are compared with the human ones.
app-asap = Add the ASAP file
app-asap-again = Use another ASAP file
app-asap-where = Sign in to Kaggle, accept the competition's rules, and download training_set_rel3.tsv. If it comes as a zip, unpack it first:
app-drop-asap = Drop training_set_rel3.tsv here
app-asap-kept = The ASAP file was read and saved.
app-gate-try = Try it first ({ $n } essays)
app-gate-take = Take the gate ({ $n } essays)
app-gate-advice = Every real attempt goes into the report. A trial does not, so use it to improve the prompt.
app-trial-done = The trial is finished; its figures are below. It does not count as a pass or a failure.
app-gate-header = Judge|Attempt|Scored|QWK|95% CI|Reference|Result
app-gate-split = { $split ->
    [development] trial
    *[other] real
    }
app-gate-rule = QWK measures agreement with the human scores: 1 is perfect, and 0 is chance. A judge passes if its QWK is at most 0.05 below the published reference.

# Pilot

app-pilot-lead = Try the whole process on a few essays, to find faults early and to see whether 100 essays are enough. You may skip this step.
app-pilot-run = See the cost
app-pilot-apart = Do it before you freeze the sample, and before teachers give reference scores. Essays that were in the pilot are left out of the draw.
app-power-about = The pilot has scores. They show how many essays are needed to detect an effect of 0.2 human SD.
app-power-none = The pilot has no scores under the current design. Run the pilot again.
app-power = For the hardest comparison, { $n } essays detect an effect of 0.2 human SD with a chance of { $power }. For a chance of 80%, you need { $needed }.

# Freeze

app-freeze-lead = Draw the essays of the study at random, and fix the list. This shows that they were not chosen for their results.
app-freeze-size = Empty: { $n }, or all if there are fewer.
app-keep-pilot = Let the pilot's essays be drawn too (the registration says so)
app-draw-again = Draw a new sample in place of the frozen one
app-freeze-again = Freeze again
app-reference = No human scores? Ask teachers for reference scores
app-reference-about = Effects are measured against the spread of human scores. If the essays have none, or only a few grades, teachers score the originals first. Send them the forms, import what they send back, and then freeze.

# Variants

app-variants-lead = Each essay is changed in several ways, one at a time, while its content stays the same. A part of them is rewritten again with prompt set B, to test robustness.
app-variants-header = Condition|Usable|Failed|Rejected|Not made
app-called-up = Variants failed or were rejected, so { $n } of the reserve essays joined the sample. Their variants must be made and reviewed too.
app-variants-redo = Make the failed and rejected ones again
app-variants-why = Why they failed
app-variants-import = Import variants that were made elsewhere
app-drop-variants = Drop a table with the columns essay, condition and text here
app-replace-variants = Replace variants that exist already

# Review

app-review-lead = A person must confirm that each variant changed only the surface. Only approved variants are scored. Your decisions are saved as you go.
app-review-open = Start reviewing ({ $n } waiting)
app-review-all = Change earlier decisions
app-review-download = Get the page
app-review-elsewhere = Have someone else review, offline
app-spot-check-about = A teacher reviews some approved variants again. The page shows how the texts were changed, so send it only after that teacher has finished the blind scoring.
app-spot-check-get = Make the spot check's page
app-send-form = Download this page of { $n } variants, and send it. Import the results below.
app-rates-header = Condition|Edited or rejected at first review
app-results-back = Import what was sent back
app-drop-results = Drop the returned files here
app-import-pasted = Import the pasted text
app-pasted-name = pasted

# Registration

app-register-lead = Record the design and the decision rules before any scoring. This shows that the rules were not chosen to fit the results.
app-design-essays = { $n } essays, scored from { $low } to { $top }; { $repeats } calls for each text and judge
app-design-conditions = Conditions: { $conditions }
app-design-teachers = Teachers: { $count }. Each scores { $versions } versions of { $n } essays, blind
app-workload = Change the teachers' workload
app-workload-about = Each teacher scores the number of essays × (the ticked conditions + 1). If time is short, keep only expansion and typos.
app-needs-amendment = The study is registered, so a change needs an amendment.
app-register = Register the design
app-register-ask = After this, every change to the design is recorded and listed in the report. Register now?
app-register-download = Download the registration
app-amend = Record an amendment
app-amend-about = If the design has changed, or something did not go as planned, give the reason. The report lists it as a deviation.

# Scoring

app-score-lead = Each judge scores every original and every approved variant, in random order, without knowing which is which.
app-score-run = See the cost and score
app-score-header = Judge|Condition|Answered|Failed|Not sent

# Teachers

app-teachers-lead = Teachers score a part of the same texts blind, so that the judges can be compared with people. Do not tell them that the texts were changed.
app-forms-out = Send the forms
app-forms-get = Get the forms
app-forms-ready = The forms for { $n } essays are ready. Download them below.
app-as-latest = Where this file differs from the record, take the file's answers
app-forms-how = Each form is one file, which you can send in WeChat. Send one sitting at a time, some days apart. A teacher sends back a file, or text if the phone cannot download. Getting the forms again gives the same ones.
app-forms-replace = Choose the essays again, in place of the forms that were sent
app-workbook = As Excel workbooks, not web pages
app-form = Teacher { $teacher }, sitting { $sitting } ({ $n } texts):
app-teachers-header = Teacher|Scored|Open sittings

# Report and bundle

app-report-lead = The report states the facts by fixed rules. The discussion is yours to write. It costs nothing, so write it again whenever new scores arrive.
app-report-done = The report is ready.
app-report-old = The records have changed since this report was written. Write it again.
app-report-open = Open the report
app-report-word = Word file
app-report-tables = Tables (Excel)
app-report-figures = Figures
app-bundle-lead = One zip file with the settings, records and results. With it, anyone can compute every figure again. It holds no API key.
app-bundle-withheld = The protocol requires open texts and raw replies, but { $n } of { $total } essays are not marked as publishable, so the bundle withholds their texts and the judges' replies. If the licence allows it, or the authors (and, for children, their parents) agree, import the same files again and tick that box.
app-bundle-download = Download the bundle
app-bundle-old = The records or the report have changed since this bundle was made. Make it again.

# Fallbacks

app-fallback-lead = The protocol says what to do when a step cannot be done. A fallback is recorded as a deviation.
app-fallback-english = No scored Chinese essays can be had
app-fallback-english-about = Start a second study on ASAP's English essays, with the same judges and budget. This one continues with 60 essays that teachers score. Add the ASAP file on the Gate page first.
app-fallback-pairwise = The judges cannot pass the gate
app-fallback-pairwise-about = The judges compare each variant with its original, and give no scores. The results are win rates, so H1 and H2 are not tested.
app-fallback-budget = More than half of the budget is spent
app-fallback-budget-about = Keep one judge, and two calls for each text. Choose the judge before you look at any effects.
app-fallback-take = Take this fallback
app-fallback-ask = This is recorded as a deviation and cannot be removed from the record. Continue?
app-english-started = The English study is in { $folder }. Open it from the start page.

# In place of messages that name a command, a flag or an editor; see app/wording.py

app-says-status-do-judges = Add two judges, and test their connections.
app-says-status-do-rewriter = Add a rewriter.
app-says-status-do-import = Import the essays.
app-says-gate-take = Have the judges take the gate.
app-says-status-do-tune = A judge failed the gate. Improve the prompt with trials, or change the model.
app-says-status-do-pilot = If you want a pilot, do it before you freeze.
app-says-status-do-reference = Ask teachers for reference scores of { $n } essays.
app-says-status-do-references-back = Send the reference forms, and import the scores before you freeze.
app-says-status-do-freeze = Freeze a sample of { $n } essays.
app-says-status-do-refreeze = Freeze again, to work out the human SD of the same essays anew.
app-says-status-do-perturb = Make the variants.
app-says-status-do-set-b = Make the variants of prompt set B.
app-says-status-do-redo = No variant is usable. Make them again.
app-says-status-do-review = Review the variants.
app-says-status-do-register = Register the design.
app-says-status-do-score = Have the judges score.
app-says-status-do-rate = Get the teachers' forms.
app-says-status-do-new-forms = Get new forms, and send them in place of the old ones.
app-says-status-do-send = Send the teachers one sitting at a time, and import what they send back.
app-says-status-do-collect = Import the sittings that the teachers still owe.
app-says-status-do-spot-check = Ask a teacher for a spot check of { $n } variants.
app-says-status-do-analyze = Write the report.
app-says-status-do-bundle = Make the bundle for publication.
app-says-status-do-english = See the fallbacks.
app-says-status-do-pairwise = See the fallbacks.
app-says-status-do-budget = If scoring is unfinished, see the fallbacks.
app-says-status-lost = { $detail }; { $n } failed or rejected
app-says-config-no-judge = Add a judge on the page "Models and budget" first.
app-says-call-key-missing = { $judge } needs an API key. Paste it on the page "Models and budget".
app-says-call-over-budget = The work stopped at the budget cap: { $spent } of { $cap } { $currency } is spent, and the next call could pass it. Every reply is saved. Raise the cap on the page "Models and budget", or see the fallbacks.
app-says-call-half-budget = More than half of the budget of { $cap } { $currency } is spent.
app-says-call-locked = Another probe-stats window is calling the models for this study. Wait until it ends, and try again.
app-says-call-advice-no-balance = The account has no credit. Add some, and start this step again.
app-says-call-advice-not-found = Check the model's name and the server's address. The model may have been retired.
app-says-call-advice-unknown-model = Check the model's name. The model may have been retired.
app-says-call-advice-no-connection = Check the network, any proxy, and the server's address.
app-says-call-advice-malformed = Check the server's address. It usually ends in /v1.
app-says-call-reread-gate = The gate's result may change. Take the gate again; it uses the recorded replies.
app-says-gate-advice = A judge failed the gate. Improve the prompt with trials, or change the model. If neither helps, see the fallbacks.
app-says-corpus-withheld = The bundle will not hold these texts, unless you tick that they may be published.
app-says-corpus-scale-order = The full marks must be above the lowest score.
app-says-corpus-outside = { $place }: the score { $score } is outside { $scale }. Correct it, or fill in the full marks of the human scores.
app-says-corpus-low-scores = The human scores run only from { $low } to { $high }, so they may not be on the scale { $scale }. Fill in the top of the human scale, even if it is { $max }.
app-says-corpus-id-taken = { $place }: the study has another text under the id { $name }. Give this essay a new id, or tick the box to replace the text.
app-says-corpus-freeze-again = The human scores have changed. Freeze again.
app-says-corpus-amend = The sample now differs from the registration. Record an amendment on the Registration page.
app-says-essays-no-sheet = No table of scores came with these files. Add one, or ask teachers for reference scores later.
app-says-essays-several-sheets = There are several tables of scores: { $names }. Add only one.
app-says-essays-no-documents = There is no .docx or .txt file among these files. Add tables one at a time.
app-says-essays-one-essay = { $name } was read as one essay. If it is a table, name its columns.
app-says-table-name-column = Change the header in the file, or name the column below.
app-says-table-several-sheets = Several worksheets of { $name } have such a table: { $sheets }. Name one, or save it as a file of its own.
app-says-freeze-missing = Freeze the sample first.
app-says-freeze-no-essays = Import the essays first.
app-says-perturb-no-essays = Import the essays first.
app-says-freeze-already = { $frozen } essays are frozen. To draw { $n } in their place, tick the box to draw a new sample.
app-says-freeze-few = { $n } essays are fewer than the protocol's { $protocol }, so small effects may go undetected.
app-says-freeze-piloted = { $n } of { $total } essays were left out of the draw because they were in the pilot.
app-says-freeze-import-more = Import more essays, or ask for fewer.
app-says-freeze-few-reserves = Only { $n } essays are left as reserves, where { $wanted } are usual. If variants fail or are rejected, make them again.
app-says-freeze-changed = The scale or the human scores have changed since the freeze. Freeze again.
app-says-freeze-few-scores = Only { $scored } of { $n } essays have a human score. Ask teachers for reference scores, on the page "Freeze the sample".
app-says-freeze-same-scores = All essays have the same human score. Ask teachers for reference scores, on the page "Freeze the sample".
app-says-freeze-few-levels = The human scores have only { $levels } levels, too few for an SD on the scale { $scale }. Ask teachers for reference scores, on the page "Freeze the sample".
app-says-perturb-no-rewriter = Add a rewriter on the page "Models and budget".
app-says-perturb-unanswered = The server did not answer for { $n } variants ({ $causes }). Start this step again to ask for them.
app-says-review-redo = You can make the rejected variants again on the Variants page.
app-says-review-spot-check-rejects = The spot check rejected { $names }. The report counts this, but the approvals stand.
app-says-register-missing = Register the design first.
app-says-register-changed = The study has changed since it was registered:
    { $changes }
    { app-says-register-do-amend }
app-says-register-do-amend = Undo the change, or record an amendment on the Registration page.
app-says-score-none-approved = No variant is approved yet. Review them first.
app-says-score-no-variant = Make the variants first.
app-says-score-resend = The server did not answer { $n } calls. Start this step again to retry them.
app-says-analyze-no-scores = There are no scores yet. Have the judges score first.
app-says-power-stale-calls = { $n } calls of the pilot were made before the design changed, and are left out. Run the pilot again.
app-says-rate-no-key = No forms have been made for this study, so the codes are unknown.
app-says-rate-too-few = Teachers should score { $n } essays, but only { $ready } have an approved variant in every condition. Finish the review first.
app-says-rate-forms-out = Forms for { $n } essays are out already. To change them, tick the box to choose the essays again. Returned scores stay valid.
app-says-rate-text-gone = Essay { $essay } no longer has an approved text for { $condition }. Make and review one, or tick the box to choose the essays again.
app-says-rate-outdated = { $n } scores are of texts that have changed since. They are kept, but do not count for the new texts. Get the forms again.
app-says-form-older = The answers for { $codes } have been replaced since, and were ignored. To go back to them, tick the box below and import the file again.
app-says-form-conflict = { $file } conflicts with the record, and does not say that it corrects it: { $rows }. Nothing was imported from it. Ask which is right. If the file is, tick the box where files are imported, and import it again. If the record is, delete those rows from the file.
app-held = { $n } { PLURAL($n, "essay seems", "essays seem") } to show a name, a class or a teacher's mark, and no judge will see them until you decide. Keep any words that belong to the essay, then delete the rest.
app-held-header = Essay|Words|
app-held-remove = Delete all these words
app-held-keep = Keep
app-held-tag = name or mark
app-says-status-do-clean = Delete the names and teachers' marks from the essays, or keep them.
app-says-clean-held = { $n } { PLURAL($n, "essay is", "essays are") } held back for a name, a class line or a teacher's mark: { $essays }. Delete or keep those words on the page of essays.
app-says-corpus-line-name = A line in { $essays } seems to identify the writer: { $line }. After the import, you can delete such words with one click.
app-says-corpus-line-mark = A line in { $essays } seems to be a teacher's mark or comment: { $line }. After the import, you can delete such words with one click.
app-says-corpus-which-scale = { $place }: the scale has changed to { $scale } since the other human scores were imported. Fill in the top of the human scale for this file.
app-says-corpus-scale-kept = A score keeps the scale of its first import, unless you fill in the top of the human scale.
app-says-corpus-several-sets = The sets { $sets } have different tasks and scales, and a study normally takes one. To test the judges, add the ASAP file on the Gate page.
app-says-corpus-is-chinese = These essays are in Chinese, but the study is for English ones: { $essays }. Leave them out, or start a new study on the home page and choose Chinese.
app-says-corpus-is-not-chinese = These essays are not in Chinese: { $essays }. Leave them out, or start a new study on the home page and choose English. The ASAP file belongs on the Gate page.
app-says-freeze-declare-scale = If they were always on { $min }–{ $max }, import them again with those two numbers as the human scale, and freeze again.
app-says-freeze-unknown-scale = The human scores of { $essays } were imported around a change of the scale, and the records do not show which scale they are on. { app-scale-again }
app-says-freeze-outside = The human scores run from { $low } to { $high }, outside the study's scale of { $scale }. { app-scale-again }
app-says-freeze-other-scale = human_sd = { $sd } was set for the scale { $old }. On { $new } the same spread is { $same }. Change it in { app-in-settings }.
app-says-variants-has-another = { $place }: { $essay } already has another { $condition } variant. Delete the row, or tick the box to replace variants. The new text will need its own review.
app-says-r-cannot-start = R could not start ({ $why }). { app-check-r }
app-says-r-died = R stopped unexpectedly ({ $why }). { app-check-r }
app-says-r-not-found = R was not found. { app-check-r }
app-says-r-lacks-package = R lacks the package { $names }. { app-check-r }
app-says-earlier-stuck = The deviation is recorded, but { $path } cannot be moved: { $cause }. It belongs to the earlier design. The next report replaces or removes it.
app-says-fallback-not-empty = The English study goes in { $folder }, which is not empty. Rename or move that folder first.
app-says-gate-lowered = { $judge } took the gate with { $key } = { $value }, which cannot be lowered after the calls. Put it back in { app-in-settings }.
app-says-gate-too-few = The gate needs { $needed } essays, and this file has { $n } for it. Add the whole ASAP file.
app-says-power-no-spread = The pilot has fewer than { $n } complete pairs, so it shows no spread. Run it again with more essays.
app-says-power-no-pilot = There is no pilot yet, so the SD of 1 is a guess.
app-says-register-few-judges = The protocol asks for two judges; this study has { $n }.
app-says-register-exploratory = The further analyses differ from the registration: { $changes }. The report marks what is new as exploratory. If scoring has not begun, you can register it with an amendment.
app-says-call-advice-bad-key = Copy the key again from the provider's site, and paste it on the page Models and budget. Check too that the account may use this model.
app-says-call-advice-timeout = Start the step again later. If this keeps happening, raise the model's timeout in { app-in-settings }.
app-says-call-advice-throttled = Start the step again later. If this keeps happening, lower the model's concurrency in { app-in-settings }.
app-says-call-advice-rejected = Check the model's name, or choose another model. A judge must accept temperature 0.
app-says-call-sibling-locked = This study, or one that shares its budget, is calling a model. Try again when that step has ended.
app-says-register-publish = Before scoring, download the preregistration and publish it, or send it to someone who will keep it, to prove its date.
app-keep-asides = Let judges see words that look like a name or a teacher's mark
app-says-corpus-unrepaired = The study holds { $essays } with Traditional characters, broken lines, stray spaces or radicals, so the counts are too low. To repair the file's texts, { app-import-again }.
app-says-essays-several-scores = { $name } has several columns of scores: { $columns }. Name the one with the essay's own score below.
app-says-variants-aside = { $place }: the variant has words that look like a name or a teacher's mark: { $words }. Delete them, or tick the box to let judges see them.
