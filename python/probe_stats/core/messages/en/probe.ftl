probe-help = Can we trust this grader? Have it score ESSAYS and changed copies of them, and write one page of answers.

    ESSAYS is a table or a folder, as for `corpus import`. With no grader named, the built-in scorer is probed. The calls and the cost are shown first. Run the command again to go on after a stop: no call is paid for twice.
probe-help-out = The folder for the study and its card.
probe-help-url = The address of an OpenAI-compatible server. Its key, if it needs one, is read from PROBE_STATS_API_KEY.
probe-help-model = The model's name.
probe-help-preset = In place of --url: qwen, glm, deepseek, ollama or llama.cpp.
probe-help-command = In place of --url: a program that grades, such as "python grade.py".
probe-help-price = The price of a million tokens in and out, in CNY.  [default: the preset's; 0 on this computer]
probe-help-scale = The scale of the grader and of the marks.  [default: the marks'; else 0 60 for Chinese, 1 6 for English]
probe-help-rubric = Your own rubric, in place of ours.
probe-help-prompt = A further rubric, or a template with {"{{essay}}"}, to compare with the first. Repeat it for several.
probe-help-remedies = Also try our two remedies: "ignore" and "substance".
probe-help-by = The column that puts the pupils into groups, to compare the groups.
probe-help-cuts = The scores at which each higher grade starts.
probe-help-n = The most essays to use.  [default: 100]
probe-help-repeats = Calls for each text.  [default: 2]
probe-help-yes = Do not ask before sending the calls.
probe-settings = An exploratory study, made by `probe-stats probe`. You may change these settings and run it again.
    To make it a registered study, delete the line `exploratory = true` and follow `probe-stats status`.
probe-plan = { $judge } scores { $n } of the { $total } essays and their changed copies on the scale { $scale }, { $repeats } { PLURAL($repeats, "time", "times") } each.
probe-marks = { $n } of them { PLURAL($n, "has a mark", "have marks") }, from { $low } to { $high }, read on the scale { $scale }.
probe-no-marks = They have no marks, so the card cannot say whether the grader agrees with teachers.
probe-baseline = No grader was named. The built-in scorer stands in, which learns from your marks and is no LLM.
probe-word-count = No grader was named, and there are too few marks to train the built-in scorer. It stands in, and scores by length alone.
probe-removed = Names, class lines or teachers' marks were taken out of { $n } { PLURAL($n, "essay", "essays") }: { $words }. Your own files are unchanged.
probe-ask = Send these calls?
probe-declined = Nothing was sent. To send the calls, run the command again and agree.
probe-one-grader = Name either a command or a server, not both. A command has no price.
probe-no-preset = There is no preset { $given }. The presets are { $known }.
probe-no-url = Say where the model is: give its server's address, or one of the presets { $known }.
probe-no-model = Give the model's name, as its server knows it.
probe-no-price = The price of { $model } is not known, and the budget needs it. Give the price of a million tokens in and out, in CNY; 0 and 0 if it is free.
probe-not-an-address = { $given } is not a server's address. One looks like http://127.0.0.1:8000/v1.
probe-open-quote = The command has a quotation mark that is not closed.
probe-other-grader = { $folder } holds the scores of another grader, { $judge }. Give each grader its own folder; you can then compare the two. If only the server's address has changed, correct it in study.toml.
probe-takes-no-prompt = { $judge } is given no prompt, so there is none to change. Prompts and remedies need an LLM.
probe-no-groups = The column { $column } must have at least two groups of { $least } or more pupils.
probe-among-essays = { $folder } is inside the folder of essays, where its files would be read as essays. Name a folder outside it.
probe-other-study = { $folder } holds another study, which a probe must not change. Name a new folder.
probe-not-empty = { $folder } holds other files. Name a new or empty folder.
probe-too-few = A probe needs at least { $least } essays. Of the { $total } given, { $n } can be used: empty, very short and repeated ones are left out.
probe-exploratory = EXPLORATORY. This study was not registered, its judges took no gate, and nobody reviewed its scripted variants.
probe-unregistered = This study is exploratory: nothing was registered before scoring.
probe-not-registered = This study is exploratory. To register it, first delete the line `exploratory = true` from study.toml. Its calls so far then count as the pilot.
probe-needs-yes = This would send { $calls } calls, which are likely to cost { $cost } { $currency }. Nothing was sent. Give yes=True to send them.
