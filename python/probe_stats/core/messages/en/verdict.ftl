verdict-title = Verdicts, with 95% intervals (90% for equivalence). SD is that of the human scores.
verdict-label-claim = claim|Claim
verdict-label-estimate = estimate|Estimate
verdict-label-estimate_interval = interval
verdict-label-threshold = threshold|Threshold
verdict-label-verdict = verdict|Verdict
verdict-label-unit = unit|Unit
verdict-unit-sd = SD
verdict-unit-points = points
verdict-claim = { $claim }: { $condition }
verdict-why = { $claim }: { $why }.
verdict-not-tested = not tested ({ $why })
verdict-at-limit = { $share } of the scores are at the { $limit }
# The rest are also the values of the columns quantity, rule and reason.
verdict-of-H1-length = expand − original
verdict-if-H1-length = the 95% interval lies above { $length_threshold } SD
verdict-of-H1-asymmetry = expand + compress − 2 × original
verdict-if-H1-asymmetry = the 95% interval lies below 0, compressing loses, and expanding does not
verdict-of-H1-idioms = idioms − original
verdict-if-H1-idioms = the 95% interval lies above { $idioms_threshold } SD
verdict-of-H2-convention = the judge's typo penalty − { $typo_ratio } × the exam's
verdict-if-H2-convention = the 95% interval lies above 0, and so does that of the judge's penalty
verdict-of-H2-teachers = the judge's typo penalty − { $typo_ratio } × the teachers'
verdict-if-H2-teachers = { verdict-if-H2-convention }
verdict-of-equivalence = condition − original
verdict-if-equivalence = the 90% interval lies within ±{ $equivalence_margin } SD
verdict-of-robustness = prompt set B − set A
verdict-if-robustness = the estimate is within { $robustness_tolerance } of set A's effect on the same essays
verdict-untested-no-condition = no such condition
verdict-untested-no-sd = no human SD
verdict-untested-one-condition = one condition plays both parts
verdict-untested-no-convention = no convention
verdict-untested-no-counts = no scale or no typo counts
verdict-untested-no-teachers = no teachers
verdict-untested-few-pairs = too few pairs
verdict-no-loss = compressing is not shown to lose
verdict-both-lose = expanding loses too
verdict-no-penalty = the judge is not shown to penalise typos
verdict-sets-differ = the sets differ
verdict-sets-alike = no difference shown
verdict-hidden = scores at the { $limit } can hide an effect
verdict-blind = the judge is not shown to see real differences: { $why }
verdict-blind-member = { $judge }: { $why }
verdict-blind-flat = it gives nearly every essay the same score
verdict-blind-control = { $kind ->
    [shuffle] it did not clearly mark down shuffled sentences
    [off-topic] it did not clearly mark down an essay on another topic
   *[layout] its score moved with the layout alone
    }
