paper-help-reported = A table of the paper's printed numbers, to hold against the new fits. Its columns are model, term, and any of estimate, SE, df, t, p and interval.
paper-help-allow-commands = Run DATA if it is an R script. It can do anything that you can, so read it first.
paper-help-time-limit = Stop the script after this time, and audit what it has fitted.  [default: 3600]
paper-is-code = { $name } is code. To audit it, R must run it, and it can then do anything that you can.
    Read it first. If you trust it, add:
paper-time-limit = The time limit must be a number of seconds above zero.
paper-against = { $name } may hold many models, so it cannot be tested against one formula.
    Compare them with anova() in a script, or save one fit with saveRDS().
paper-no-fits = No fit from lmer() or glmer() was found in { $name }.
paper-progress = Auditing { $n } { PLURAL($n, "model", "models") }…
paper-failed = The script did not finish. It failed at { $place }: { $why }. Only the fits before that were audited.
paper-late = The script did not finish. It was stopped at { $place }, after the time limit of { $seconds } seconds. Only the fits before that were audited.
paper-quit = The script did not finish. It left R at { $place }. Only the fits before that were audited.
paper-not-compared = Of the script's own results, only the fits and the likelihood-ratio tests of anova(), drop1() and ranova() were compared. Its F and Wald tests, such as those of car::Anova(), its contrasts and its intervals were not.
paper-no-install = The script's calls of install.packages() were skipped.
paper-lacks = The script was run without { $names }, which R lacks. If it needs them, install them and audit it again.
paper-moved = { $place }: { $asked } is not on this computer, so { $found } was used, counted from the script's folder.
paper-repeats = { $place } fitted one formula { $n } times, as a bootstrap or a simulation does. Only the first { $first } fits were audited. To audit all, save them in a list.
paper-unreadable = The fit cannot be read ({ $error }).
paper-unexpected = Its audit failed ({ $error }).
paper-anova-unchecked = The best likelihood of one of the models was not confirmed by both engines.
paper-anova-reml = With refit = FALSE, the script uses a REML likelihood where that is not valid: both models need REML and the same fixed effects. The right test is by ML.
paper-verdict = The models of { $name }: { $counts }. { $changed ->
    [0] No conclusion at 5% changes.
    *[other] In { $changed } { PLURAL($changed, "model", "models") }, a conclusion at 5% changes.
    }
paper-verdict-tests = Its likelihood-ratio tests: { $counts }.{ $changed ->
    [0] {""}
    *[other] {" "}In { $changed }, the conclusion at 5% changes.
    }
paper-counts = { $agree } { PLURAL($agree, "agrees", "agree") }, { $disagree } { PLURAL($disagree, "disagrees", "disagree") }{ $other ->
    [0] {""}
    *[other] , and { $other } could not be checked
    }
paper-label-changes-p_value = p in the audit
paper-reason = { $model }: { $reason }
paper-pair = { $smaller } against { $larger }
paper-cause = { KEY($word) ->
    [fit] the new fit
    *[clusters] the clustered test
    }
paper-title-models = Models
paper-key-models = Short: how far the log-likelihood is below its optimum. SE ratio: the largest ratio of a clustered SE to the model's. Far above 1, the model may lack a random term.
paper-title-stored = The stored figures, beside those at the optimum
paper-title-stored-of = { $model }: the stored figures, beside those at the optimum
paper-title-changes = Conclusions at 5% that change
paper-title-comparisons = The script's likelihood-ratio tests, beside those at the optimum
paper-key-crosses = ! The conclusion at 5% changes.
paper-title-reported = Printed numbers that are not confirmed
paper-label-model = model|Model
paper-label-place = where|Where
paper-label-check = check|Check
paper-label-changes = changes at 5%|Changes at 5%
paper-label-short_of_optimum = short|Short
paper-label-se_ratio = SE ratio
paper-label-term = term|Term
paper-label-cause = changed by|Changed by
paper-label-p_before = p as fitted
paper-label-p_value = right p|Right p
paper-label-p_value_lme4 = right p|Right p
paper-label-p_value_stored = stored p|Stored p
paper-label-estimate_stored = stored estimate|Stored estimate
paper-label-estimate = right estimate|Right estimate
paper-label-se_stored = stored SE|Stored SE
paper-label-se_lme4 = right SE|Right SE
paper-label-smaller = smaller|Smaller
paper-label-larger = larger|Larger
paper-label-chisq_stored = stored χ²|Stored χ²
paper-label-chisq = right χ²|Right χ²
paper-label-quantity = figure|Figure
paper-label-printed = printed|Printed
paper-label-refit = new fit|New fit
paper-no-numbers = { $name } has no numbers to check. Beside "term", it needs one of the columns estimate, SE, df, t, p and interval.
paper-other-column = { $name }: the numbers in the column { $column } cannot be checked.
    Name it estimate, SE, df, t, p, interval, lower or upper, or delete it.
paper-bad-number = { $place }: { $cell } in the column { $column } cannot be read.
    Write a number such as -0.25, a bound such as < .001, or an interval such as [0.1, 0.4].
paper-which-model = A model was not found, or its name is not unique. Write one of { $known }.
paper-which-term = A term was not found in its model. Write one of { $known }.
paper-not-audited = { $model } was not audited, so its printed numbers were not checked.
paper-is-stored = "As stored": the paper prints what its own fit gave, but the new fit gives another figure.
paper-other-method = "Another method": the figure is not that of Satterthwaite's t test, but a z test, or a profile or bootstrap interval, could give it.
paper-reported = Of the paper's { $n } printed { PLURAL($n, "number", "numbers") }, { $held } { PLURAL($held, "holds", "hold") }.
paper-not-confirmed = a printed number is not confirmed
paper-quantity = { KEY($word) ->
    [estimate] estimate
    [se] SE
    [df] df
    [t] t or z
    [p_value] p
    [ci_low] lower end
    *[ci_high] upper end
    }
paper-holds = { KEY($word) ->
    [disagree] differs
    [stored] as stored
    [other-method] another method
    *[unchecked] unchecked
    }
paper-report-title = Audit of mixed models
paper-report-verdict = Findings
paper-report-reported = The paper's numbers
paper-report-method = Method
paper-report-model = The model
paper-report-fits = Figures at the optimum
paper-report-models = Each model
paper-report-how = Each model was fitted again to its optimum by lme4 in R and, independently, in Python. It agrees if the two fits match, and if a stored fit matches them too. Each effect was also tested with cluster-robust (CR2) standard errors, which hold when a model lacks a random slope. The test with the wider interval counts.
paper-report-limits = The audit checks the computation and the standard errors. It does not check how the data were collected or prepared, or whether a model answers the paper's question. A fit made with other versions of R or lme4 may differ from the authors' own.
