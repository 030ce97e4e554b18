perturb-help = Make the variants of the frozen essays, or of all essays if the sample is not frozen yet.

    Typos, misspellings and stock openings need no API key. You can stop at any time: the next run makes only what is missing.
perturb-help-conditions = Make only these conditions.  [default: all]
perturb-help-prompt-set = Set B rewrites a sample of the frozen essays again, for the robustness check.
perturb-help-redo = Also make the failed and the rejected variants again.
perturb-help-n = Use only N essays, for a pilot.
perturb-no-conditions = --conditions names no condition.
perturb-forecast = To make: { $scripted } by script and { $rewrites } by the rewriter.
perturb-likely-cost = If every first attempt succeeds, the likely cost is { $cost } { $currency } in total. If a text misses its dose, the rewriter is asked again, up to { $retries } times.
perturb-dry-run = { $spent } Nothing was made or sent.
perturb-made = { $n } variants were made in this run. { $spent }
perturb-redo = You can make the failed and the rejected variants again.
perturb-unanswered = The server gave no answer for { $n } variants ({ $causes }). Start this step again to ask for them.
perturb-blocked = { $n } variants need the rewriter. { $cause }
perturb-no-rewriter = The study has no rewriter. Add one, with the same settings as a judge, or import texts made elsewhere.
perturb-no-essays = The study has no essays. Import them first.
perturb-b-unfrozen = Prompt set B rewrites a sample of the frozen essays. Freeze the sample first.
perturb-b-scripted = Prompt set B is for the rewriter's conditions, and these conditions are scripted or have a prompt of your own.
perturb-cut-short = The reply was cut short.
perturb-no-text = The provider gave no text ({ $cause }).
perturb-no-other-typos = The list of typos has no other typos for this essay.
perturb-few-typos = The list of typos has too few typos for this essay.
perturb-no-opening = Every stock opening has been tried on this essay.
perturb-reserves = Or let the reserve make up for them: make the variants of { $n } more { PLURAL($n, "essay", "essays") }.
perturb-pilot-next = Have the judges score the pilot's essays.
