audit-help = Refit mixed models in lme4 and, independently, in Python, and compare the fits.

    DATA is a CSV, TSV or xlsx table, which needs --formula; an .rds or .RData file with one lmer or glmer fit or many; or an analysis script (.R, .Rmd, .qmd), which needs --allow-commands. Reading R's files can run code, so audit only files from someone you trust. The exit status is 3 if any figures disagree, and 4 if a script does not finish.
audit-help-formula = The model, written as in lme4: 'y ~ x + (1 | group)'.
audit-help-ml = Fit by maximum likelihood instead of REML.
audit-help-factor = A column of category codes, or of labels to keep exactly as typed. You can repeat this option.
audit-help-kenward-roger = Add Kenward–Roger tests. Only lme4 computes them.
audit-help-out = Write a report (Word, HTML and Markdown), the tables and the plots to this folder.
audit-no-residuals = There are no residuals to plot: the model fits every row exactly, or was audited with many others.
audit-sheet = A sheet can be named only for a workbook.
audit-saved-options = { $name } contains its own formula, rows, factors, family, weights and method, so do not give any of them.
    To audit another model, save the data with write.csv() and give that file.
audit-no-formula = A table needs a formula, such as --formula 'y ~ x + (1 | group)'.
    Only a fit saved in an .rds file contains its own formula.
audit-no-column = { $name } has no column { $column }.
audit-unknown-factor = The factor { $factor } is not in the formula. The formula's columns are { $columns }.
audit-frame = The DataFrame
audit-empty-columns = There is no value in { $columns }.
audit-few-rows = { $name } has { $n } complete { PLURAL($n, "row", "rows") }, which is too few for a mixed model.
audit-fixed-count = The model has { $effects } fixed effects for { $rows } rows. It needs at least one, and fewer than there are rows.
audit-too-many-variances = The model has more than the limit of { $limit } variances and correlations. Use || for uncorrelated slopes, or (1 | group:factor) for a factor.
audit-not-numbers = { $part } must be numbers, but it contains { $levels }.
    For a response with two categories, give --family binomial.
audit-not-one-column = { $part } must be a single column. For a response of successes and failures, give --family binomial.
audit-one-group = The grouping factor { $group } has only one level.
audit-wide-structure = With { $part }, a covariance structure has more than the limit of { $limit } effects.
audit-old-lme4 = This covariance structure needs lme4 2.0-6 or later, and R has lme4 { $version }. To update it, run install.packages("lme4") in R.
audit-small-groups = { $group } has { $effects } random effects for { $rows } rows, so they cannot be separated from the residual.
    Each level needs more rows than it has random effects.
audit-collinear = The random effects { $effects } of { $group } are collinear. Remove one of them.
audit-many-columns = With { $part }, the model has { $effects } fixed effects for { $rows } rows. The limits are { $most } effects, and { $cells } rows × effects.
    A factor with many levels can be a grouping factor instead, as in (1 | { $column }).
audit-one-level = { $part } has only the level { $level } in the complete rows, so it has no effect to estimate.
audit-lme4-fails = lme4 cannot fit this model. { $error }
audit-saved-unreadable = { $name } cannot be read as a saved lmer fit ({ $error }).
    Save a fit with saveRDS(fit, "model.rds").
audit-saved-other = { $name } contains an object of class { $kind }, not a fit from lmer().
    Save the data with write.csv(), and audit that file with --formula.
audit-saved-rescaled = { $name } was fitted with autoscale and without an intercept. lme4 then centres the predictors, so the fit is not the model that its formula describes.
    Fit it again without autoscale, or audit its data with --formula.
audit-saved-lacks = { $name } does not contain the values of { $part }.
audit-saved-weights = { $name } has weights that are not above zero, so lmer's log-likelihood is not finite. Fit it again without those rows.
audit-many-links = the model links { $n } random effects beside those of its largest factor, and the second engine's limit is { $limit }
# The English of audit-quantity-* fills the column `quantity`, which programs read. Never reword it.
audit-quantity-of = { $figure } of { $term }
audit-quantity-variance = variance of { $term } by { $group }
audit-quantity-correlation = correlation of { $a } and { $b } by { $group }
audit-quantity-residual = residual variance
audit-quantity-loglik = log-likelihood
audit-quantity-sigma = residual SD
audit-quantity-best = best log-likelihood
audit-trust = Reading an .rds or .RData file can run code. Audit only files from someone you trust.
audit-rows-lost = { $lost } of { $total } rows were left out of both engines, because a value is missing in { $columns }.
audit-dropped = Dropped, as in lme4, because they are combinations of earlier columns: { $terms }. The remaining effects include their share.
audit-twin-levels = Warning: in { $column }, { $levels } differ only in how they are typed, but count as different levels. If they are the same level, spell them the same way.
audit-binary = Warning: the response has only two values, and this model is linear. The usual choice is a binomial GLMM: give --family binomial.
audit-zero-variance = Singular fit: the variance of { $terms } by { $group } is estimated as zero. The groups differ no more than they would by chance. This is not a convergence failure.
audit-low-rank = Singular fit: the { $n } random effects by { $group } vary in only { $rank } of { $n } dimensions, as with a correlation of ±1. The data cannot support all of them. This is not a convergence failure. Try || or fewer slopes.
audit-few-levels = { $group } has only { $n } levels, so little can be said of other such groups, and the intervals are wide. If only these levels matter to you, make it a fixed effect.
audit-default-lmer = { $lmer } with its default settings
audit-saved-fit = the saved fit
audit-no-warning = none
audit-fit-fails = Warning: { $fit } fails on this model. The figures here come from rescaled columns.
audit-fit-short = Warning: { $fit } stopped { $gap } short of the best log-likelihood (R's warning: { $warning }). Its figures differ from the ones here. Centre and scale the predictors, or try lme4::allFit().
audit-fit-warned = Convergence: { $fit } gave the warning { $warning }, which means that its own test of the optimum failed. Its log-likelihood is within { $gap } of the best one found here.
audit-too-narrow = Warning: the model lacks a random term, so lme4's intervals are too narrow for { $terms }. Clustered by { $group }, the SE of { $term } is { $ratio } times lme4's. The wider intervals allow for this. { $advice }
audit-warning = Warning: { $reason }.
audit-kr-failed = Warning: pbkrtest could not compute Kenward–Roger tests for this model.
audit-no-residual = the structured term takes up all the variance, so the residual variance tends to zero, which neither engine can reach; their likelihoods are close, but the df cannot be trusted
audit-rounding = the residual variance is less than a millionth of the variance around the fixed effects, so rounding error makes the engines differ, and the df cannot be trusted
audit-different-columns = R and Python build different columns from this formula, so their figures cannot be compared: { $names }.
    Centre any predictors that are nearly collinear, or simplify the formula.
audit-confounded-own = the data cannot separate the variances by { $groups } from each other, so these variances are arbitrary; remove the redundant term
audit-confounded-residual = the data cannot separate the variances by { $groups } from the residual, so these variances are arbitrary; remove the redundant term
audit-confounded-fixed = the data cannot separate the variances by { $groups } from the fixed effects, so these variances and the SEs are arbitrary; remove the redundant term
audit-kr-needs-reml = Kenward–Roger tests need a linear model that is fitted by REML.
audit-kr-structure = Kenward–Roger tests are not available with cs(), ar1() or hom = TRUE. Use the Satterthwaite tests instead.
audit-kr-too-large = Kenward–Roger tests are limited to { $limit } rows, and the model has { $rows }. Use the Satterthwaite tests instead.
audit-exact-fit = the model fits every row exactly, so there is no variation to estimate SEs from
audit-saved-columns = the saved fit's figures were not checked, because its columns are not those that its formula and data give; perhaps options(contrasts) coded a random slope
audit-saved-short = the saved fit stopped { $gap } short of the best log-likelihood; the figures shown come from a new fit
audit-saved-wrong = the saved fit stores { $stored } as its { $what }, but its own data and variances give { $found } (gap { $gap }); the figures shown come from a new fit
audit-saved-se = the saved fit stores { $stored } as its { $what }, but a precise fit gives { $found }; glmer's numerical derivatives can fail like this, so centre and scale the predictors; the figures shown come from a new fit
audit-outline = { $method }; { $rows } rows; groups: { $groups }
audit-title-fixed = Fixed effects in lme4 (Satterthwaite df)
audit-title-kr = Kenward–Roger tests (lme4 only, so unchecked)
audit-title-random = Random effects
audit-residual = Residual
audit-correlation = { $term }, correlation with { $other }
audit-loglik = Log-likelihood: { $lme4 } in lme4, { $other } in { $engine }
audit-check = Check: { $check }. Reason: { $reason }.
audit-agree = Check: agree, on all { $n } quantities{ $stored ->
    [0] .
    *[other] , and on the saved fit's { $stored } stored figures.
    }
audit-agree-but = { $agreed } But lme4's SEs marked ! are too small for these data, so use the wider intervals.
audit-plot-residuals = Residuals: look for a curve or a funnel|fitted|residual
audit-plot-qq = Normal QQ, { $name }
audit-plot-quantile = normal quantile
audit-help-family = binomial or poisson, for a GLMM.  [default: gaussian]
audit-help-link = For a binomial model: logit, probit or cloglog.  [default: logit]
audit-help-weights = The column of weights. In a binomial model, it is the number of trials.
audit-help-against = A smaller or larger model to test this one against. You can repeat this option.
audit-many-pairs = the model has { $n } pairs of random effects that meet, and the second engine's limit is { $limit }
audit-second-fails = { $engine } failed on this model ({ $error })
audit-not-counts = { $name }, row { $row }: { $part } must be counts, which are whole numbers of 0 or more.
audit-not-shares = { $name }, row { $row }: { $part } must be 0 or 1, or a share of the trials in --weights.
    For counts of successes and failures, write cbind(successes, failures).
audit-not-trials = { $name }, row { $row }: the weight is not a whole number of trials. glmer would round it in one part of its likelihood and not in the other, so there is no single model to check.
audit-not-binary = A binomial response needs two categories, but { $part } has { $levels }.
    To compare one category with the others, write { $example }.
audit-constant = { $part } is the same in every row, so there is nothing to model.
audit-success = The model gives the probability of { $level }.
audit-separated = the data are separated: { $terms } predict some outcomes perfectly, so these effects have no finite estimate, and lme4's estimates, SEs and p-values for them mean nothing; merge or remove the categories, or use a prior
audit-overdispersed = Warning: the data vary { $ratio } times as much as the model allows (p = { $p }). The clustered intervals allow for this, but the variances and their tests do not. Add a random effect with a level for each row.
audit-random-sd = the SD of a random effect
audit-laplace = The Laplace approximation is poor for these data: quadrature moves { $what } by about { $shift } standard errors.
audit-laplace-poor = Warning: { $poor } lme4 has no quadrature for several random effects, and both engines share this error. Confirm the result by another method, such as a Bayesian fit.
audit-saved-nagq-zero = The saved fit used nAGQ = 0, which is rougher than the Laplace approximation. The figures here come from a new fit by the Laplace approximation, so they differ from the stored ones.
audit-against-response = The two models must have the same response and offset, and { $formula } does not.
audit-against-not-nested = A likelihood-ratio test needs one model to be a special case of the other, and { $formula } is neither that nor the reverse.
audit-against-same = { $formula } is the same model as the one that is audited, so there is nothing to test.
audit-against-exact = { $formula } fits every row exactly, so it has no likelihood to compare.
audit-against-unchecked = only lme4 could fit one of the models of the likelihood-ratio test
audit-title-glmm = Fixed effects in lme4 (Wald z tests, on the link's scale)
audit-title-anova = Tests of whole terms (type III)
audit-title-reported = Fixed effects (lme4's interval or the clustered one, whichever is wider)
audit-title-reported-glmm = { audit-title-reported }, on the link's scale
audit-by = clusters of { $group }
audit-laplace-replaced = { $poor } So all figures here come from glmer(nAGQ = { $nodes }), and differ from those of a Laplace fit.
audit-many-levels = { $part } has more levels than the limit of { $limit } for its contrasts.
audit-label-term = term|Term
audit-label-estimate = estimate|Estimate
audit-label-method = from|From
audit-label-second = { $engine }
audit-label-f = F
audit-label-num_df = df
audit-label-den_df = error df|Error df
audit-label-p_value_lme4 = lme4's p
audit-label-variance = variance|Variance
audit-help-means = Add the marginal means of a factor and their pairwise contrasts: f, 'f | g' or f:g. You can repeat this option.
audit-help-where = Use only the rows that meet a condition, written as in R: 'group == "a" & age >= 18'.
audit-advice-slope = To fix the model, add the random slope { $term }, or average repeated measurements.
audit-advice-between = To fix the model, look for a grouping that it leaves out, or for levels of { $group } that vary more than others.
audit-twin-labels = { $place }: in { $column }, { $levels } differ only in how they are typed.
    If they are one level, spell them the same way. If they are different levels, give --factor { $column }.
audit-where = The audit uses the { $kept } of { $total } rows where { $where }.
audit-where-unreadable = { $where } is not a condition that can select rows.
    Write it as in R, such as 'group == "a" & age >= 18'. Use ==, !=, <, >, %in%, is.na(), &, | and !. Put labels in quotes, and `backticks` around a name with spaces.
audit-where-fails = The rows cannot be selected by { $where }.
    { $error }
audit-where-none = No row of { $name } meets { $where }.
audit-means-factor = { $name } is not a factor among the model's fixed effects, so it has no marginal means. The factors are: { $factors }.
    To take a table's numbers as categories, give --factor.
audit-means-twice = { $means } names the same factor twice.
audit-means-many = { $means } has more means and contrasts than the limit of { $limit }. Compare one factor within the levels of another, as in 'f | g'.
audit-means-shared = { $name } has no marginal means, because it cannot vary while { $others } stays the same. They are computed from the same column.
audit-means-none = The data do not determine any marginal mean of { $means }, because some combinations of levels have no rows.
    Ask for the cells instead, as in f:g or 'f | g'.
audit-means-lost = The data do not determine these marginal means, because some combinations of levels have no rows: { $means }.
audit-means-one-model = Marginal means need one model, and { $name } is a script or a list.
    Save that model with saveRDS(fit, "model.rds"), and audit this file.
audit-title-means = Marginal means{ KEY($family) ->
    [gaussian] {""}
    *[other] , on the link's scale and as the response of an average group
    }
audit-note-means = Other factors' levels count equally. Each numeric column of the model is at its mean.
audit-title-contrasts = Pairwise contrasts{ KEY($family) ->
    [gaussian] {""}
    *[other] , on the link's scale
    }
audit-note-contrasts = Holm's method adjusts p within each set of contrasts. The intervals are not adjusted.
audit-title-against = Tests against other models
audit-test = { KEY($word) ->
    [F] F test of the added effects
    [mixture] mixture of chi-squares
    [Bartlett] Bartlett's correction
    *[Bonferroni] fixed and random part, Bonferroni
    }
audit-index = { KEY($name) ->
    [icc] ICC
    [r2_marginal] marginal R²
    [r2_conditional] conditional R²
    [aic] AIC
    *[bic] BIC
    } { $value }
audit-label-factor = factor|Factor
audit-label-by = within|Within
audit-label-level = level|Level
audit-label-contrast = contrast|Contrast
audit-label-response = response|Response
audit-label-smaller = smaller|Smaller model
audit-label-larger = larger|Larger model
audit-label-test = test|Test
audit-label-fit = fit|Fitted by
audit-label-chisq = lme4's chi-square
