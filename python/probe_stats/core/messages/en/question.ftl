question-title-judge_differences = Differences between judges: the judge's effect minus the other's, in points.
question-title-contrasts = Planned comparisons, in points.
question-title-by = Effects at each level, in points.
question-title-moderators = How the effect changes: points per unit of a number, or one level minus another.
question-title-dose = Dose response: points per unit of dose. Curvature is the coefficient of the squared dose.
question-title-flips = Grade flips: essays that cross a boundary. "By chance": those that repeated calls alone would move.
question-title-ordinal = Secondary: ordinal model (R only). The log odds of a higher score for the same essay.
question-title-bayes = Secondary: Bayesian bootstrap, in points. t is the threshold.
question-title-variance = Secondary: variance components of the baseline's scores.
question-title-bands = Secondary: effects by band of the human score. The bands are not tested against each other.
question-axis-judge_differences = Difference in points, with 95% CI
question-axis-contrasts = Points, with 95% CI
question-axis-by = Points gained or lost, with 95% CI
question-axis-moderators = Change in the effect, with 95% CI
question-axis-dose = Mean points gained or lost
question-axis-flips = Essays that change grade (%), with 95% CI
question-slope = slope { $slope } { $ends }
question-added = { $column }, minus the baseline's
question-flip-labels = up|down|by chance (half each way)
question-left-out = The table { $table } has no row for { $rows }, because too few essays or clusters have the scores needed.
question-one-judge = --compare-judges needs two judges or more, and the table has one.
    If a column names the judges, give it with --judge.
question-contrast-long = The contrast { $text } is too long. The limit is { $limit } characters.
question-contrast-twice = Two contrasts are named { $name }. Give each its own name.
question-contrast-form = The contrast { $text } is not a weighted sum of conditions.
    Write it like 'NAME=expand+compress-2*original', with + - * / and brackets. The conditions are: { $conditions }.
question-contrast-sum = The weights of the contrast { $name } add up to { $total }, and must add up to 0.
    Otherwise it measures how good the essays are, and not a change. Subtract the baseline, as in 'expand+idioms-2*original'.
question-own-score = { $column } is the judge's own score. Essays that scored high by chance would seem to lose more (regression to the mean).
    Use a measure that does not come from this judge, such as a human score.
question-by-left-out = There are no effects by { $column } for { $judges }, because the column is their own baseline score. Regression to the mean would look like an effect.
question-by-risk = { $column } sorts the essays as the baseline score of { $judges } does. If it was made from that score, its effects may be only regression to the mean.
question-by-baseline-value = { $column } differs between the versions of an essay, so --by uses its value in the baseline.
question-by-blank = { $n } { PLURAL($n, "essay has", "essays have") } no value in { $column }, and { PLURAL($n, "is", "are") } left out of the effects by it.
question-by-levels = --by needs a column with 2 to { $most } different values, or with numbers that vary. { $column } has { $n }.
question-by-cluster = No level of { $column } is found in two values of { $cluster }, so it has no effect across them.
    Leave out --cluster to compare the levels.
question-two-values = { $column } has two different values for one version of essay { $essay }.
    The column must describe the text, so it must be the same for every judge and call.
question-dose-constant = { $column } is not a dose, because it never differs from the baseline's value.
    --dose needs a long table, in which each version of an essay has its own value.
question-dose-conditions = The slope on { $column } uses the conditions in which it differs from the baseline: { $names }. It assumes that they differ in nothing else that affects the score.
question-dose-bends = The response to { $column } is not a straight line for { $judges }. The slope is an average over these doses, and does not apply to others.
question-cuts-form = --cuts takes the lowest score of each higher grade, such as 36,48. { $given } is not a list of numbers.
question-cuts-outside = No essay can cross a boundary at { $cuts }, because the scores run from { $low } to { $high }.

question-label-status = analysis|Analysis
question-label-other = minus|Minus
question-label-judge_differences-estimate = points|Difference
question-label-contrast = contrast|Contrast
question-label-contrasts-estimate = points|Points
question-label-level = level|Level
question-label-term = term|Term
question-label-moderators-estimate = change|Change
question-label-column = dose|Dose
question-label-unit = unit|Unit
question-label-slope = slope|Points per unit
question-label-curvature = curvature|Curvature
question-label-p_curvature = p|p (curvature)
question-label-share_up = up|Grade up
question-label-share_down = down|Grade down
question-label-share_by_chance = by chance|By chance
question-label-n_levels = levels|Levels
question-label-log_odds = log odds|Log odds
question-label-bayes-estimate = effect|Effect [95% HDI]
question-label-bayes-estimate_interval = 95% HDI
question-label-p_positive = P(> 0)
question-label-threshold = t
question-label-p_gain = P(≥ t)
question-label-p_loss = P(≤ −t)
question-label-source = source|Source
question-label-variance = variance|Variance
question-label-share = share|Share
question-label-band = band|Band

question-help-compare_judges = Estimate how much each two judges' effects differ.
question-help-contrast = A planned comparison, such as 'asymmetry=expand+compress-2*original'. May be repeated.
question-help-by = Estimate the effect at each level of this column, and how it changes. May be repeated.
question-help-dose = Estimate the points for each unit of this column, such as a count of typos.
question-help-cuts = Count the essays that cross these grade boundaries, such as 36,48.
question-help-ordinal = Secondary analysis: an ordinal model.
question-help-bayes = Secondary analysis: a Bayesian bootstrap.
question-help-variance = Secondary analysis: variance components.
question-help-bands = Secondary analysis: effects by band of the human score.

question-prereg-judge_differences = **Differences between judges:** for each two LLM judges and each condition, the difference of their effects on the same essays.
question-prereg-dose = **Dose curve** of { $conditions }: the points per { $unit } of the assigned dose, and a test of curvature.
question-prereg-flips = **Grade flips:** the share of essays that cross a grade boundary, up or down. The higher grades start at { $cuts }.
question-prereg-contrasts = **Contrast:** { $text }

question-report-judge_differences-title = Differences between judges
question-report-judge_differences-none = The judges were not compared with each other. That analysis needs two LLM judges or more.
question-report-judge_differences-lead = Does the same change gain more with one judge than with another? The judges are said to differ clearly when a paired t test gives p < 0.01, after correcting for the number of pairs of judges.
question-report-judge_differences-alike = The judges do not clearly differ under any condition. This does not show that they are the same; the intervals show how large a difference could be.
question-report-judge_differences-caption = The first judge's effect minus the second's, in points, with 95% confidence intervals, on the essays that both scored. The Holm correction covers the conditions of each pair of judges.
question-report-dose-title = Dose curves
question-report-dose-figure = Dose curve: { $conditions }
question-report-dose-none = No dose curve was fitted. That analysis needs two doses or more of one kind, such as two rates of typos.
question-report-dose-lead = How many points is each step of a change worth? The dose is the one that was assigned to each essay, not the one measured afterwards. A rewrite may have somewhat more or less (see “{ $section }”). Each curve uses the originals and one kind of change, without prompt set B. Dots are mean changes, and the line has the fitted slope.
question-report-dose-slope = Each added { $unit } changes the score by { $slope } points ({ $judge }).
question-report-dose-unclear = There is no clear slope: { $slope } points for each added { $unit } ({ $judge }).
question-report-dose-bends = The curve bends (p { $p }), so the slope is only an average over these doses.
question-report-dose-straight = There is no clear bend (p { $p }).
question-report-dose-untested = These scores do not allow a test of whether the curve bends.
question-report-dose-axes = Dose added (1 = { $unit })|Mean points gained or lost
question-report-dose-caption = With 95% confidence intervals. Curvature is the coefficient of the squared dose: below 0 the curve bends down, and above 0 it bends up.
question-report-flips-title = Grade flips
question-report-flips-figure = Essays that change grade, with boundaries at { $cuts }
question-report-flips-none = The study set no grade boundaries, so changes of grade were not counted.
question-report-flips-lead = Would a student's grade change? An essay's grade comes from the mean of one judge's calls, so the judges are not pooled. A score on a boundary has the higher grade.
question-report-flips-of = { $judge }, with boundaries at { $cuts }
question-report-flips-most = “{ $condition }” changes the grade of the largest share of essays. Of { $n } essays, { $up } { PLURAL($up, "goes", "go") } up and { $down } { PLURAL($down, "goes", "go") } down.
question-report-flips-nobody = No essay changes grade under any condition.
question-report-flips-caption = The share of essays that cross a boundary at { $cuts }, with conservative 95% confidence intervals. “By chance” is the share that would change grade, up or down, from the variation between calls alone.
question-report-contrasts-title = Contrasts
question-report-contrasts-none = The study planned no contrast between conditions.
question-report-contrasts-lead = A contrast is a weighted sum of an essay's scores under several conditions. It uses the essays that have a score in all of them.
question-report-contrasts-caption = With 95% confidence intervals. The Holm correction covers a judge's contrasts, with those that were added later as a separate group.
