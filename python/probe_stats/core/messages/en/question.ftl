question-title-judge_differences = Differences between judges: the judge's effect minus the other's, in points.
question-title-contrasts = Planned comparisons, in points.
question-title-by = Effects at each level, in points.
question-title-moderators = How the effect changes: points per unit of a number, or one level minus another.
question-title-dose = Dose response: points per unit of dose. Curvature is the coefficient of the squared dose.
question-title-flips = Grade flips: essays that cross a boundary. "By chance": those that repeated calls alone would move.
question-header-judge_differences = condition|minus|n|points|95% CI|p|Holm p|engines
question-header-contrasts = contrast|n|points|95% CI|p|Holm p|engines
question-header-by = condition|level|n|points|95% CI|p|engines
question-header-moderators = condition|term|n|change|95% CI|p|Holm p|engines
question-header-dose = dose|n|slope|95% CI|p|curvature|p|engines
question-header-flips = condition|n|up %|95% CI|down %|95% CI|by chance %|engines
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
