score-help = Have every judge score every text, blind and in random order.

    Each reply is recorded as it arrives. You can stop at any time: the next run sends only what is missing.
score-help-pilot = Run a pilot to choose the sample size. It needs no review, registration or gate, and its scores are not part of the study's analysis.
score-help-n = With --pilot, score only N essays.
score-help-import = Record the scores that an external judge has returned, and send nothing.
score-label-model = returned model
score-label-done = answered
score-label-failed = failed
score-label-fingerprints = fingerprints
score-done = { $done } calls were answered and { $failed } failed; { $sent } were made in this run. { $spent }
score-uneven-failures = If the failures are mostly in one condition, they bias its effect. Compare the rows above.
score-resend = Start this step again to retry { $n } calls that the server never answered.
score-simulated = SIMULATED: the scores of { $judges } do not come from a real model.
score-left-out = { $n } variants await review, so they are left out for now. If you approve them later, their essays' other versions are scored again too.
score-included = These figures include { $n } variants that await review.
score-limit = Only a pilot can be limited to some essays. Add --pilot.
score-none-approved = No variant is approved. Review them first.
score-no-variant = There is no variant to score. Make them first.
score-baseline-too-few = The baseline judge learns from human scores. It needs { $needed } different essays that have one, and the sample has { $n }.
score-pilot-no-essays = A pilot must not score the frozen sample or its reserves, and the study has no other essays.
    Import a few more, or go on without a pilot.
score-help-on-sample = With --pilot, score the frozen sample itself. You then know its results before the study.
