scores-of-trait = { $name } (trait { $trait })
scores-flag-baseline = --baseline, or leave out --wide if one column names the conditions
scores-flag-condition = --condition, or add --wide if each condition has a column
scores-flag-score = --score (once for each judge, if each has a column), or add --pairwise if the judges picked winners
scores-failed-call = Leave the cell empty to count the call as failed.
scores-wide-advice = With --wide, all other columns must hold a condition's scores.
scores-ignored-column = The column { $column } is ignored, because it does not look like a condition's scores.
scores-column-twice = { $name } has two columns named { $column }.
    Put repeated calls on separate rows, and number them in a repeat column.
scores-typo-count = { $place }: the typo_count { $value } is not a whole number of 0 or more.
    Leave the cell empty if the count is unknown.
scores-averaged = Rows with the same essay, condition and judge are averaged as repeated calls{ $despite }. If they come from different judges, name that column with --judge.
scores-despite = , although they differ in { $columns }
scores-call = { $place }: repeat { $value } of essay { $essay }, condition { $condition } appears twice
scores-call-twice = { scores-call }.
    Delete the copy, give each call its own number, or name the judge column with --judge.
scores-judges-call-twice = { scores-call } for judge { $judge }.
    Delete the copy, or give each call its own number.
scores-off-scale = { $place }: the score { $value } is outside the scale { $low } to { $high }.
    Give the judges' own scale with --scale. { scores-failed-call }
scores-scales-apart = Every score of { $low } is below every score of { $high }. If their scales differ, ignore the { $pool } rows.
scores-two-human = { $place }: essay { $value } has two different human scores.
    Give each essay one human score: that of its original.
scores-no-such-judge = { $flag }: there is no judge { $label }. The judges are { $known }.
scores-no-such-condition = { $flag }: there is no condition { $label }. You can choose from { $known }.
scores-too-many = { $name } has { $conditions } conditions, { $judges } judges and { $essays } essays. The limits are { $most_effects } conditions × judges and { $most_cells } essays × conditions × judges.
scores-two-baselines = { $name } has both "original" and "原文". Its conditions are { $conditions }.
    Name the baseline with --baseline.
scores-no-baseline = { $name } has no baseline named "original" or "原文". Its conditions are { $conditions }.
    Name the baseline with --baseline.
scores-only-baseline = { $name } has only the baseline { $baseline }, so there is nothing to compare.
scores-none = { $name } has no score in any row.
scores-one-essay = { $name } has only one essay. An effect needs at least two.
scores-pool-name = { $name }: the judge's name { $judge } is reserved for the pooled rows. Rename the judge.
scores-two-clusters = { $place }: essay { $essay } has two values of { $column }.
    Each essay must belong to one cluster.
scores-one-cluster = The column { $column } has only one value, which is too few clusters for an effect across them.
    Leave out --cluster to get the effect within this one.
scores-split = { $name }: rows with the same essay, condition and judge differ in the column { $column } ({ $values }), so they cannot be averaged as repeated calls.
scores-split-advice = Say what the column is: use --judge if it names the judges, --trait to analyse each value separately, or --repeat if it numbers the calls.
