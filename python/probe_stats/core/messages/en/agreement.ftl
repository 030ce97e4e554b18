agreement-help = Measure agreement (QWK and more) between human and machine scores.

    TABLE is a CSV, TSV or xlsx file with one row for each essay.
agreement-help-human = The column of human scores.
agreement-help-machine = The column of machine scores. Repeat this option to compare machines.
agreement-help-judge = Compare the machines that this column names, if each machine has its own rows.
agreement-help-out = Write the result to this folder: the JSON, and the tables as CSV.
agreement-help-scale = The lowest and the highest possible score.
agreement-help-second-human = The column of a second rater's scores. This adds PRMSE.
agreement-help-reference = Act as the gate: the exit status is 4 unless QWK is at least this value minus 0.05.
agreement-help-where = Keep only these rows, such as condition=original. You can repeat this option.
agreement-help-essay = The column of essay ids. Repeat this option if the id has several columns.
agreement-bad-where = Write COL=VALUE, and name each column only once.
agreement-kept = --where keeps { $n } of { $of } rows.
agreement-few-rows = { $name } needs at least two rows that have both scores.
agreement-cell-outside = { $place }: the { $what } { $score } is outside the scale { $low } to { $high }.
    Convert every column to the scale given with --scale. Empty any cell that is not a score.
agreement-left-out = Rows left out: { $human } without a human score, and { $machine } without a machine score.
agreement-constant = Every { $what } of a task is the same, so the agreement cannot be better than chance.
agreement-no-interval = QWK has no interval, because too few essays differ from the others.
agreement-far-apart = The means are more than 2 human SD apart. Are both columns on the same scale?
agreement-no-prmse = PRMSE is undefined, because an essay's two human scores differ as much as the essays do.
agreement-high-prmse = PRMSE is above 1. Too few essays have two human scores to estimate it well.
agreement-borderline = The interval includes the gate's threshold, so other essays could give the opposite result.
agreement-too-many = Agreement can be measured on at most { $limit } essays, not { $n }.
agreement-bad-reference = The reference QWK must be above 0 and at most 1, not { $value }.
agreement-missing = { $n } of { $total } essays have no readable score, and at most { $most } may be missing.
agreement-undefined = QWK is undefined: it needs at least two essays, and scores that vary.
agreement-chance = QWK is { $qwk }, which is no better than chance.
agreement-reaches = QWK { $qwk } reaches { $threshold }, which is the reference { $reference } minus { $margin }.
agreement-below = QWK { $qwk } is below { $threshold }, which is the reference { $reference } minus { $margin }.
agreement-bad-scale = The scale { $low } to { $high } is not valid. Give its lowest score, then its highest.
agreement-outside = The score { $score } is outside the scale { $low } to { $high }.
agreement-no-row = --where: no remaining row has { $value } in the column { $column }. That column has only { $found }.
agreement-maybe-repeated = Each row is counted as a different essay, but { $columns } may mean that essays are repeated. To check this, name the column of ids with --essay.
agreement-delete-copies = Delete the copies.
agreement-keep-one = The column { $column } has { $values }. Keep one row for each essay, for example with --where { $where }.
agreement-repeated = { $place }: { $essay } appears again in the column { $column }, so { $rows } rows contain only { $essays } essays.
    { $advice }
    If the rows are different essays, name the columns of their id with --essay.
agreement-passed = Gate passed. { $reason }
agreement-failed = Gate NOT passed. { $reason }
agreement-which-machines = Give --machine once for each column of machine scores. With --judge, give it only once.
agreement-one-gate = --reference is the gate for one machine. Run the command for each machine separately.
agreement-use-judge = If each machine has its own rows, give the column of scores as --machine, and the column of the machines' names as --judge.
agreement-judge-needs-id = --judge needs the essays' ids to match the machines' rows in { $name }. Name their column with --essay.
agreement-two-humans = { $place }: the essay { $id } has a different human score in another row.
    If the rows are different essays, name the columns of their id with --essay.
agreement-machine-count = A comparison needs 2 to { $most } machines. Found: { $found }.
agreement-few-shared = { $name } needs at least two essays that have a human score and a score from every machine.
    Essays that each machine scored: { $each }.
agreement-dropped = Essays left out for all machines: { $human } without a human score, and { $machine } that lack a machine's score.
agreement-dropped-by = Missing scores: { $each }.
agreement-about = { $of }: { $note }
agreement-no-difference = The difference has no interval, because the machines give the same scores, or because the scores vary too little.
agreement-many-pairs = Each interval is for one pair. The intervals are not corrected for the { $n } comparisons.
agreement-key = SMD: machine − human, in human SD. Equal: the share of equal scores.
agreement-humans = The QWK of the two humans is { $qwk }.
agreement-help-task = The column that says which writing task an essay answers.  [default: task, prompt, essay_set, 题目 or a like name]
agreement-within = Essays are compared within each of the { $n } tasks in { $columns }.
agreement-no-task = { $place }: { $column } is empty, and essays are compared within their task.
    Fill it in on every row.
agreement-not-tasks = { $column } cannot be the essays' task. Each essay needs one task, and a task needs at least two essays on average.
agreement-no-ids = The rows may be versions of the same essays, and the table has no ids to tell.
    { $advice }
    If the rows are different essays, name the column of their id with --essay, or add one.
agreement-label-machine = Agreement on { $n } essays
agreement-label-smd = SMD
agreement-label-exact_agreement = equal
agreement-label-prmse = PRMSE
agreement-label-pair = Difference in QWK
agreement-label-estimate = estimate
