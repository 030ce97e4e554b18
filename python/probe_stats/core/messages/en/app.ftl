# The command

app-help = Open a local site that takes a study from its start to the report.

    DIR is a study, or a folder for studies. The default is the current folder if it is a study, or else probe-stats-studies in your home folder. Only this computer can reach the site, at the address that is printed.
app-help-port = The port to listen on; 0 takes any free one.  [default: 8642, or any free one]
app-help-no-browser = Print the address, but do not open a browser.
app-not-installed = The app's libraries are not installed. In the project's folder, run: pip install ".[app]"
app-port = Port { $port } cannot be used: { $cause }. Choose another with --port.
app-address = probe-stats is open at { $address }
app-keep-open = Keep this window open while you work; Ctrl-C ends the app. Studies are saved in { $folder }
app-ending = Stopping. The replies under way get a few seconds to arrive, as they are paid for.

# Refusals

app-forbidden = Open probe-stats at the full address that its window shows. The address changes each time it starts.
app-no-study = There is no such study. It may have been moved or renamed.
app-no-page = There is no such page or file.
app-failed = probe-stats met a fault of its own. Your records are safe. Its window shows the details.
app-too-large = That is too much at once. The limit is { $size } MB and { $files } files.
app-busy = A step is running. Wait until it ends, or stop it.
app-stale-form = This page is out of date. Open it again from the list of steps.
app-not-a-number = "{ $field }" must be a number.
app-not-a-count = "{ $field }" must be a whole number above 0.
app-over-sample = The sample has { $n } essays, so the teachers cannot score more than that.
app-no-file = Choose a file first.
app-file-name = The file name { $name } cannot be used. Rename the file.
app-no-asap = Add the ASAP file on the Gate page first.
app-not-asap = { $name } is not ASAP's file of scored essays. Choose training_set_rel3.tsv. If it came in a zip file, unpack that first.
app-key-garbled = That is not an API key: it has spaces or characters that no key has. Copy it again.
app-key-misplaced = That text contains an API key, so it was not saved. A key belongs only in the key field.
app-key-shared = In study.toml, models on different servers read the same variable { $variable }, so no key was sent. Give each server its own api_key_env.

# Every page

app-title-overview = Overview
app-title-fallback = Fallbacks
app-title-edit = Edit a file
app-task-demo = Run the demo
app-task-test = Test the connection
app-task-gate = Take the gate
app-task-pilot = Run the pilot
app-task-power = Work out the sample size
app-task-variants = Make the variants
app-task-score = Score the texts
app-task-analyze = Write the report
app-task-bundle = Make the bundle
app-task-elsewhere = Calls are being made from another window, or by a step that was started earlier
app-next = Next
app-or = Or
app-spent = Spent
app-unconfirmed = Not confirmed by the server, but counted against the cap: up to
app-labelled = { $label }: { $text }
app-folder = Saved in { $folder }
app-save = Save
app-saved = Saved.
app-mended = Saved. Now start the step again.
app-mend = { $setting ->
    [timeout] Wait { $value } seconds for a reply
    [concurrency] Make { $value } at once
    [max_tokens] Allow replies of { $value } tokens
    [restart] Restart this judge
    [human_sd] Set the human SD to { $value }
    *[other] Go back to { $value }
    }
app-cancel = Cancel
app-details = The tables in full
app-go-home = Back to the start
app-choose-files = Choose files
app-choose-folder = Choose a folder
app-working = Working…
app-progress = { $finished } of { $total } done; { $failed } failed.
app-quiet = No reply has come for { $seconds } seconds. You can wait, or stop now and do the rest later.
app-stop = Stop
app-may-close = You can close this tab, and the step goes on.
app-stopping = Stopping. The replies under way get a few seconds to arrive.
app-stopped = Stopped. Everything done so far is saved. Start the step again to do the rest.
app-died = The step ended before it was finished. Everything recorded so far is saved. Start it again to do the rest.
app-lost = probe-stats does not answer. If its window was closed, start it again and continue this step. What was recorded is saved.
app-ended = The step has ended. See the result.
app-quote = { $task }: about { $price } { $currency }
app-quote-safe = You can stop at any time. A reply that is on record is not paid for again.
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
app-field-human_scale = Full marks of human scores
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
app-field-author = Authors for the citation file, one a line (empty: anonymous)
app-field-agreed = Cost
app-field-value = Value

# Home

app-home-lead = This site takes you from your essays to a report, one step at a time. It runs on this computer. Only the calls to the models use the network.
app-home-studies = Continue a study
app-home-demo = See a demo first
app-home-demo-about = A small study with 12 model-written essays and simulated judges. It needs no key, costs nothing, and takes about a minute.
app-home-demo-run = Run the demo
app-home-new = Start a study
app-home-new-start = Start
app-home-needs = What a whole study needs
app-home-needs-list = About 130 argumentative essays, in Word or Excel, with human scores if you have them: 100 for the sample, and the rest for a pilot and as reserves.
    API keys for two models, and a few dozen CNY in their accounts.
    The ASAP file of scored English essays, which tests that a model can grade.
    Some hours to review the variants, and two teachers for blind scoring.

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
app-key-hint = A key spends your money, so show it to no one. It is never saved in the study. Leave this empty to use the key that you gave for this server in this study.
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
app-test-again = { $refusal } Test the connection again once you have corrected it.
app-cost = What the study will cost
app-cost-total = With { $n } essays, the whole study will cost about { $total } { $currency }.
app-cost-parts = Gate { $gate }, rewriting { $rewriting }, scoring { $scoring }. This is a rough guess, without a pilot or reserve essays. Each step gives a closer one and asks before it pays. The work stops at the budget cap.
app-cost-unknown = Add the judges and the rewriter, and an estimate appears here. The work stops at the budget cap.
app-registered-already = The study is registered. A change of a model, the full marks or the rubric must be recorded as an amendment. Keys, prices and the budget can change freely.
app-edit-rubric = Read or edit the rubric
app-edit-settings = All settings (study.toml)
app-edit-prompt = Edit the scoring prompt
app-edit-lead = The text is checked before it is saved. After registration, a change must be recorded as an amendment.
app-other-files = Other settings and prompts

# Essays

app-essays-lead = Add the students' essays. You see how each was read before anything is saved.
app-drop-essays = Drop Word files, a folder or an Excel table here
app-essays-how = Word (.docx): one essay a file, with the title on its first line. The file's name becomes the essay's id, so use numbers, not students' names.
    Their scores: add an Excel table with the columns "id" (the file's name) and "score", with the files or later. Each class may have its own.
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
app-essays-open = { $n } of { $total } may be published in the bundle.
app-essays-withhold = Publish none
app-essays-publish = Allow all to be published
app-essays-change = Open an essay to correct its id, title or score. To correct many scores, add a new score sheet above.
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
app-gate-rule = QWK measures agreement with the human scores: 1 is perfect, and 0 is chance. A judge passes if its QWK is at most 0.05 below the published reference.

# Pilot

app-pilot-lead = Try the whole process on a few essays, to find faults early and to see whether you have enough essays. You may skip this step.
app-pilot-run = See the cost
app-pilot-apart = Do it before teachers give reference scores. The pilot and the sample never share an essay: the draw leaves out the pilot's, and a pilot after the freeze takes others. A second pilot adds to the first.
app-power-about = The pilot has scores. They show how many essays are needed to detect an effect of 0.2 human SD.

# Freeze

app-freeze-lead = Draw the essays of the study at random, and fix the list. This shows that they were not chosen for their results.
app-freeze-size = Empty: { $n }.
app-keep-pilot = Let the pilot's essays be drawn too (the registration says so)
app-keep-human-sd = Keep the human SD as it is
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
app-variants-text = The text that came back
app-variants-import = Import variants that were made elsewhere
app-drop-variants = Drop a table with the columns essay, condition and text here
app-replace-variants = Replace variants that exist already

# Review

app-review-lead = A person must confirm that each variant changed only the surface. Only approved variants are scored. Your decisions are saved as you go.
app-review-open = Start reviewing ({ $n } waiting)
app-review-all = Change earlier decisions
app-review-download = Get the page
app-review-elsewhere = Have someone else review, offline
app-review-unfrozen = The review comes after the sample is frozen and its variants are made. The pilot's variants need none.
app-spot-check-about = A teacher reviews some approved variants again. The page shows how the texts were changed, so send it only after that teacher has finished the blind scoring.
app-spot-check-get = Make the spot check's page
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
app-register-early = Some earlier steps are not done. It is safer to do them first: after you register, a change of model or prompt is reported as a deviation.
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
app-as-latest = Where this file differs from the record, take the file's answers
app-forms-how = Each form is one file, which you can send in WeChat. Send one sitting at a time, some days apart. A teacher sends back a file, or text if the phone cannot download. Getting the forms again gives the same ones.
app-forms-replace = Choose the essays again, in place of the forms that were sent
app-workbook = As Excel workbooks, not web pages
app-teachers-header = Teacher|Scored|Open sittings

# Report and bundle

app-report-lead = The report states the facts by fixed rules. The discussion is yours to write. It costs nothing, so write it again whenever new scores arrive.
app-report-old = The records have changed since this report was written. Write it again.
app-report-open = Open the report
app-report-word = Word file
app-report-tables = Tables (Excel)
app-report-figures = Figures
app-bundle-lead = One zip file with the settings, records and results. With it, anyone can compute every figure again. It holds no API key.
app-bundle-withheld = The protocol requires open texts and raw replies, but { $n } of { $total } essays are not marked as publishable, so the bundle withholds their texts and the judges' replies. If the licence allows it, or the authors (and, for children, their parents) agree, allow it in the list of essays.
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

# Names and marks

app-held = { $n } { PLURAL($n, "essay seems", "essays seem") } to show a name, a class or a teacher's mark, and no judge will see them until you decide. Keep any words that belong to the essay, then delete the rest.
app-held-header = Essay|Words|
app-held-remove = Delete all these words
app-held-keep = Keep
app-held-tag = name or mark
app-keep-asides = Let judges see words that look like a name or a teacher's mark
app-open-english = Open the English study from the start page.
app-field-by = The column of the pupils' groups, to compare them (optional)
app-field-most_essays = The most essays to use
app-field-prompt = A further rubric, to compare with the first (optional)
app-field-id = Id
app-field-essay_title = Title
app-field-human_score = Human score
app-field-set = Only this essay set (ASAP)
app-none-chosen = Tick the essays in the list first.
app-essays-choose-all = Tick all
app-essays-remove = Remove the ticked essays
app-essays-remove-ask = Remove the ticked essays? You can import them again.
app-essays-from-sample = Remove them even from the frozen sample
app-files-gone = These files were not kept when the app was closed. Press Cancel, and choose them again.
