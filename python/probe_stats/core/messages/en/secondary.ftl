secondary-unknown = There is no secondary analysis named { $names }. Choose from { $known }.
secondary-unclustered = { $flags } cannot be used with --cluster, because the model treats the essays as independent.
    Run the command again without { $flags }, or without --cluster.
secondary-no-bands = There are no effects by band. They need a human_score column that splits the essays into bands of at least { $n }.
secondary-no-human = { $n } { PLURAL($n, "essay has no human score, and is", "essays have no human score, and are") } in no band.
secondary-bayes-no-sd = The Bayesian bootstrap's thresholds are in human SD. Give --human-sd to use them.
secondary-ordinal-too-many = No ordinal model was fitted: it takes at most { $most } essays, and the table has { $n }.
secondary-ordinal-none = There is no ordinal estimate for { $names }: { $why }.
secondary-ordinal-why-unmoved = no essay changed its level
secondary-ordinal-why-one-way = essays moved one way and kept their order, so the odds have no finite estimate
secondary-ordinal-why-apart = the two versions' scores do not overlap, so the odds have no finite estimate
secondary-ordinal-why-unconverged = the model did not converge
secondary-ordinal-why-one-engine = statsmodels has no ordinal mixed model
secondary-few-shared = There are no variance components for { $judge }: too few essays ({ $n }) were scored by every judge.
secondary-few-scored = There are no variance components for { $judge }: too few essays ({ $n }) have a baseline score.
secondary-scored-once = There are no variance components for { $judge }: it scored each essay once.
secondary-one-call = Each score has only one call, so essay × judge of { $judge } includes the variance between calls.
secondary-failed = an engine could not fit it: { $error }
