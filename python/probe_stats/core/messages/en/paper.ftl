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
paper-failed = The script failed at { $place }: { $why }. No later line was run.
paper-late = The script was stopped at { $place }, after the time limit of { $seconds } seconds. No later line was run.
paper-quit = The script left R at { $place }. No later line was run.
paper-no-install = The script's calls of install.packages() were skipped.
paper-lacks = The script was run without { $names }, which R lacks. If it needs them, install them and audit it again.
paper-moved = { $place }: { $asked } is not on this computer, so { $found } was used, counted from the script's folder.
paper-repeats = { $place } fitted one formula { $n } times, as a bootstrap or a simulation does. Only the first { $first } fits were audited. To audit all, save them in a list.
paper-unreadable = The fit cannot be read ({ $error }).
paper-unexpected = Its audit failed ({ $error }).
paper-anova-unchecked = The best likelihood of one of the models was not confirmed by both engines.
paper-anova-reml = With refit = FALSE, it compares the REML likelihoods of models with different fixed effects, which is not valid. The right test is by ML.
paper-anova-data = The two models were fitted to different rows or responses, so this test means nothing.
paper-verdict = The models of { $name }: { $agree } { PLURAL($agree, "agrees", "agree") }, { $disagree } { PLURAL($disagree, "disagrees", "disagree") }{ $other ->
    [0] .
    *[other] , and { $other } could not be checked.
    } { $changed ->
    [0] No test of an effect crosses 5%.
    *[other] In { $changed } { PLURAL($changed, "model", "models") }, a conclusion at 5% changes.
    }
paper-verdict-tests = Of { $n } likelihood-ratio { PLURAL($n, "test", "tests") }, { $differ } { PLURAL($differ, "disagrees", "disagree") }.
paper-label-changes-p_value = p in the audit
paper-reason = { $model }: { $reason }
paper-changes = Conclusions at 5% that change: { $changes }.
paper-change = { $term } (p from { $before } to { $after }, { KEY($cause) ->
    [fit] by the new fit
    *[clusters] by the clustered test
    })
paper-cause = { KEY($word) ->
    [fit] the new fit
    *[clusters] the clustered test
    }
paper-title-models = Models
paper-key-models = Short: how far the log-likelihood is below its optimum. SE ratio: the largest ratio of a clustered SE to the model's. Far above 1, the model lacks a random term.
paper-title-stored = The stored figures, beside those at the optimum
paper-title-stored-of = { $model }: the stored figures, beside those at the optimum
paper-title-changes = Conclusions at 5% that change
paper-title-comparisons = Likelihood-ratio tests from anova(), beside those at the optimum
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
paper-bad-number = { $place }: { $cell } in the column { $column } cannot be read.
    Write a number such as -0.25, a bound such as < .001, or an interval such as [0.1, 0.4].
paper-which-model = A model was not found, or its name is not unique. Write one of { $known }.
paper-which-term = A term was not found in its model. Write one of { $known }.
paper-not-audited = { $model } was not audited, so its printed numbers were not checked.
paper-is-stored = "As stored": the paper prints what its own fit gave, but the new fit gives another figure.
paper-other-method = "Another method": the figure is not that of Satterthwaite's t test, but a z test, or a profile or bootstrap interval, could give it.
paper-reported = Of the paper's { $n } printed numbers, { $held } { PLURAL($held, "holds", "hold") }.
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
