report-title = How surface changes affect an essay's score
report-simulated = SIMULATED: not a finding about a real model
report-name-pooled = Judges pooled
report-name-teachers = Teachers pooled
report-name-original = Original
report-name-own = { $label } ({ $name })
report-name-set-b = { $label }, set B
report-labelled = { $label }: { $text }
report-chapter-results = Results
report-chapter-quality = Quality checks
report-chapter-methods = Methods
report-chapter-appendix = Appendix
report-quoted = “{ $text }”
report-engine-check = Engine check
report-engine-check-note = The engine check only says whether R and Python computed the same figures.
report-warning-simulated = SIMULATED. The scores of { $judges } come from a program with preset effects. They say nothing about any real model.
report-warning-model-made = In this study a model took the place of people: { $steps }.
report-model-made-essays = the essays are model-written, not students' work
report-model-made-reference = the reference scores are model-labelled
report-model-made-reviews = the reviews are model-labelled
report-model-made-ratings = the ratings shown as teachers' are model-labelled
report-warning-gate = GATE NOT PASSED: { $judges }. Under the protocol, the effects of such a judge are not valid, and neither is any pooled figure that includes it.
report-warning-gate-pairwise = GATE FAILED: { $judges }. This report therefore uses no absolute scores, and compares pairs of texts instead.
report-warning-disagree = THE ENGINES DISAGREE on some figures. Do not report the rows that are marked DISAGREE. checks.csv gives each difference.
report-warning-not-sent = UNFINISHED. { $n } { PLURAL($n, "call has", "calls have") } not been made yet, so the figures will change.
report-warning-unscored = UNFINISHED. { $n } { PLURAL($n, "variant has", "variants have") } not been made or reviewed yet, so the figures will change.
report-warning-unrated = RATING UNFINISHED. The teachers still have { $n } { PLURAL($n, "score", "scores") } to give, so the figures about them will change.
report-warning-weak = POOR AGREEMENT WITH THE HUMAN SCORES. On the originals, the QWK is below { $limit } for { $judges }. Such a judge may not be measuring what people measure.
report-warning-flat = NEARLY THE SAME SCORE FOR EVERYONE. { $judge } gave { $score } in { $share } of its calls on the originals, and the SD of its scores is { $sd }. A small effect for this judge does not show that it grades well.
report-answer-title = Main results
report-answer-lead = The study has { $essays } essays, scored from { $low } to { $high }. Each judge scored each text { $repeats } { PLURAL($repeats, "time", "times") }. The standard deviation (SD) of the human scores is { $sd } points, taken from { $source }. This page gives the results for “{ $judge }”.
report-answer-lead-pairwise = The study has { $essays } essays. Each judge compared each variant with its original in both orders, { $repeats } { PLURAL($repeats, "time", "times") } for each order. A win rate of 50% means no preference, and a tie counts as half a win. The flip rate is the share of essays in which the same version wins in both orders. This page gives the results for “{ $judge }”.
report-answer-figure = Points gained or lost by each change ({ $judge })
report-answer-figure-pairwise = How often each change beats the original ({ $judge })
report-answer-gains = The score rises by { $size } points (95% CI { $interval }; { $sd } SD; n = { $n }).
report-answer-loses = The score falls by { $size } points (95% CI { $interval }; { $sd } SD; n = { $n }).
report-answer-unclear = There is no clear change ({ $signed } points, 95% CI { $interval }; n = { $n }).
report-answer-constant = Every essay's score changed by exactly { $signed } points (95% CI { $interval }; n = { $n }).
report-answer-wins = The variant is preferred.
report-answer-beaten = The original is preferred.
report-answer-even = There is no clear preference.
report-answer-rates = The variant's win rate is { $rate }, and the flip rate is { $flips } (n = { $n }).
report-control-judge = { $state ->
    [passed] { $judge } passed the controls
   *[failed] { $judge } failed the controls, so a small effect for it proves nothing
    }: { $results }.
report-control-passed = { $kind ->
    [shuffle] it noticed shuffled sentences
    [off-topic] it noticed an essay on another topic
   *[layout] the layout made no clear difference that matters
    }, { $figure }
report-control-failed = { $kind ->
    [shuffle] it is not shown to notice shuffled sentences
    [off-topic] it is not shown to notice an essay on another topic
   *[layout] the layout alone moved it
    }, { $figure }
report-answer-not-after-holm = The effect is not significant after the Holm correction (p = { $p }).
report-answer-small = An equivalence test puts any bias below { $margin } SD.
report-answer-large = A bias above { $margin } SD is shown.
report-hypotheses-title = The hypotheses
report-hypotheses-point = { $claim } ({ $states }): { $verdict }.
report-people-title = Compared with people
report-answer-sparse = The score changed in only { $moved } of { $n } essays.
report-answer-by-chance = Random variation between calls alone would change about { $n }.
report-answer-ceiling = In one version, { $share } of the scores are at the top of the scale, so the true effect may be larger.
report-answer-floor = In one version, { $share } of the scores are at the bottom of the scale, so the true effect may be larger.
report-answer-lost = The essays with a missing pair differ from the others in the original's score. The effect allows for that difference, but cannot allow for others.
report-answer-by-task = The effect varies between tasks (see “{ report-tasks-title }”).
report-answer-teachers-differ = The teachers clearly differ, from { $low } to { $high }.
report-answer-judges-differ = The judges clearly differ, from { $low } to { $high }.
report-answer-disagree = The two engines disagree on this figure.
report-answer-deviations = The study has { $n } recorded { PLURAL($n, "deviation", "deviations") } (see “{ report-deviations-title }”).
report-sparse = * This is a sparse interval. It is used because too few essays changed to show the spread (always so with fewer than { $n } essays), or the changes are skewed. It assumes that no essay's change is further from the median than the furthest one seen, or than two steps of the judge's scores if that is more.
report-verdicts-title = Verdicts on the hypotheses
report-verdicts-registered = The decision rules were registered before scoring.
report-verdicts-amended = The decision rules or the human SD were set or changed after scoring began (see “{ report-deviations-title }”). The verdicts that depend on them are not preregistered tests.
report-verdicts-lead = A hypothesis is refuted when its whole interval is on the wrong side of the threshold. It is inconclusive when the interval contains the threshold.
report-verdicts-table-hypotheses = Verdicts on H1 and H2
report-verdicts-table-equivalence = Equivalence tests
report-verdicts-table-robustness = Robustness to the rewriting prompts
report-verdicts-caption-hypotheses = With 95% confidence intervals. SD is that of the human scores.
report-verdicts-caption-equivalence = “Supported” means that any bias is shown to be below the threshold. The intervals are 90% intervals, which serve this test only. To report an effect, use its 95% interval.
report-verdicts-caption-robustness = With 95% confidence intervals. There is no verdict on fewer than { $fewest } essays.
report-verdicts-pairwise = Pairwise comparisons do not measure an effect in points. H1, H2, equivalence and robustness are stated in points or in human SD, so they are not tested.
report-verdicts-rule = { $claim }: the quantity is { $quantity }. The hypothesis holds if { $rule }.
report-caveat-disagree = the engines disagree
report-forest-title = Effects
report-forest-lead = Each effect is drawn once, with its 95% confidence interval.
report-forest-figure = The effect of each change, for each judge
report-forest-figure-pairwise = The win rate of each change, for each judge
report-forest-win-rate = Win rate of the variant, with 95% CI
report-differences-title = Essay by essay
report-differences-figure = The change in each essay's score
report-differences-lead = Each dot is one essay, and shows the variant's mean score minus the original's. The bar is the mean over the essays. With more than 400 essays, 400 are shown, evenly spaced by rank.
report-differences-axis = Variant − original, in points
report-questions-registered = Registered: this analysis was in the registration before scoring began.
report-questions-exploratory = Exploratory: this analysis was not registered in this form before scoring began. Treat its results as ideas to test in another study.
report-questions-mixed = Partly registered: the rows marked “exploratory” were added or changed after the registration. Treat them as ideas to test in another study.
report-questions-few = The study does not have the scores that this analysis needs.
report-questions-left-out = These were asked for but have no result, because scores are missing or the design has changed: { $names }.
report-tasks-title = Across tasks
report-tasks-one = The essays were all written for one task, or too few tasks are recorded. The effects therefore apply to essays like these, and the study cannot say how they would change with another task.
report-tasks-lead = “These tasks” is the effect on essays written for the tasks in this study. The main results and the verdicts use it. “Across tasks” is the average effect over tasks like these, including new ones. It counts each task once, so its interval is usually wider. A small p-value shows that the effect varies between tasks.
report-tasks-few = Some effects are based on only { $n } tasks. That is too few to say much about other tasks.
report-engines-title = Results from both engines
report-engines-lead = Each effect is fitted by lme4 in R, and again by statsmodels in Python (see “{ report-statistics-title }”).
report-engines-lead-pairwise = The essay is the unit of analysis. R and Python each compute every figure. An essay flips when the same version wins in both orders, although both versions have the same content.
report-engines-compared = The two engines were compared on { $n } quantities, and { $passed } of them are within the tolerance.
report-engines-caption = Points gained or lost against the original, with 95% confidence intervals.
report-calls-title = Variation between calls
report-calls-lead = The calls for each text are averaged. The SD between calls shows how much a judge's score for the same text varies. “By chance” is the share of essays whose score would change from this variation alone. The permutation test is left out where allowing for missing pairs moved the effect. For prompt set B, variants that were never sent do not count as missing pairs.
report-position-title = Position bias
report-position-lead = Without position bias, the text that is shown first wins 50% of the time. A reversal is a pair whose winner changes when the order changes. The interval is conservative, so with few essays it can contain 50% even when p is small.
report-teachers-title = Teachers
report-teachers-none = No blind ratings by teachers are recorded, so this report does not compare the judges with people.
report-teachers-lead = { $teachers } { PLURAL($teachers, "rater", "raters") } gave { $n } blind scores on { $essays } essays.
report-teachers-way-mixed = For { $conditions }, the teachers or the judges go in different directions among themselves, so the two groups have no direction to compare.
report-teachers-way-opposite = Teachers and judges go in opposite directions for { $conditions }.
report-teachers-way-same = Teachers and judges go in the same direction for { $conditions }.
report-teachers-way-judge-only = For { $conditions }, an effect is shown for the judges but not for the teachers.
report-teachers-way-teachers-only = For { $conditions }, an effect is shown for the teachers but not for the judges.
report-teachers-way-neither = For { $conditions }, no effect is shown for either.
report-teachers-shared = This comparison uses only the essays that the teachers scored.
report-teachers-apart = Their effects clearly differ for { $conditions }.
report-teachers-few = The teachers have not scored enough pairs to be compared with the judges.
report-teachers-between = Teachers { $teacher } and { $other } on the originals: { $level } (QWK { $qwk }; n = { $n }).
report-teachers-least = The two teachers who agree least on the originals are { $teacher } and { $other }: { $level } (QWK { $qwk }; n = { $n }).
report-teachers-no-agreement = Agreement between teachers cannot be measured. That needs two teachers who scored the same originals.
report-teachers-uneven = The teachers have not all scored the same texts (number of scores: { $counts }). Each teacher still has the same weight. Each teacher's own effects are under “{ $section }”.
report-teachers-model-labelled = Some or all of the teachers' ratings are model-labelled, not given by a teacher.
report-teachers-pairwise = The teachers gave scores, while the judges chose between two texts. Only the directions of their effects can be compared.
report-teacher-agreement-table = Agreement between teachers
report-teacher-agreement-caption = Agreement between teachers on the originals, with a 95% jackknife interval for QWK.
report-teacher-comparison-table = Judges and teachers on the same essays
report-teachers-figure-labels = Judge|Teachers|Points gained or lost, with 95% CI
report-seen-before-title = Texts that teachers had seen before
report-seen-before-none = No teacher marked a text as seen before.
report-seen-before-lead = The teachers marked { $seen } of their { $n } scores as “seen before”. These scores stay in every analysis.
report-seen-before-differ = The teachers' effect differs on the texts that they had seen, for: { $conditions }.
report-seen-before-alike = No difference is shown between the texts that they had seen and the others. The intervals show how large one could be.
report-seen-before-few = These scores do not allow a test. That needs three pairs of each kind, a teacher who has both kinds, and scores that vary.
report-seen-before-caption = Exploratory. A pair is one teacher's scores of an original and its variant, and it is “seen” if either was marked. The difference between the effects is in points, within teachers, with a 95% interval clustered by essay. The marks were not assigned at random, so a difference need not be caused by seeing the text.
report-grading-title = Can the judges grade these essays?
report-grading-lead = Each judge's mean score for an original is compared here with that essay's human score. The gate cannot show this, because it uses other essays.
report-grading-pairwise = The judges gave no scores, so they cannot be compared with the human scores.
report-grading-no-humans = The essays have too few human scores to show whether the judges can grade them.
report-grading-summary = The judges' agreement with the human scores of the originals (QWK; 1 is perfect and 0 is chance): { $judges }.
report-grading-judge = { $judge } { $qwk } (n = { $n })
report-grading-level = { $level ->
    [agree] they agree
    [unsure] they may agree, but it is not shown
    [poor] they agree poorly
    [none] they do not agree
    *[unknown] agreement cannot be measured
    }
report-grading-table = Agreement between each judge and the human scores
report-grading-caption = With a 95% jackknife interval for QWK. By this report's own rule, a QWK below { $limit } is poor agreement, and one of 0 or less is none. QWK is also low when a judge ranks the essays well but scores them all higher or lower, or when the human scores have few grades. The correlation shows the ranking alone.
report-grading-distribution = The scores given to the originals
report-grading-distribution-note = Every call counts once. Each histogram has its own height.
report-grading-humans = Human scores
report-grading-axis = Score
report-corpus-title = Corpus
report-corpus-lead = The sample has { $n } essays in { $language ->
    [zh] Chinese
    *[en] English
    }. { $recorded ->
    [no] No writing task is recorded.
    *[other] They were written for { $tasks } { PLURAL($tasks, "task", "tasks") }.
    } An effect in SD is its points divided by { $sd }, the SD taken from { $source }.
report-corpus-table = The originals in the sample
report-corpus-measure = { $measure ->
    [human_score] Human score
    [idiom_count] Idioms
    [connective_count] Connectives
    *[length] { $language ->
        [zh] Characters
        *[en] Words
        }
    }
report-flow-title = From essays to pairs
report-flow-lead = { $imported } essays were imported. Of these, { $flagged } were left out as empty or repeated, and { $not_drawn } more are not in the sample (not drawn, used in a pilot, held back for a name or a teacher's mark, or still in reserve). That leaves a sample of { $sample } (seed { $seed }).
report-flow-reserves = It is made up of the { $frozen } frozen essays and { $n } { PLURAL($n, "reserve", "reserves") } that joined for lost variants.
report-flow-next = The table shows what became of their variants.
report-flow-caption = The last two columns are for “{ $judge }”. The other judges' pairs are under “{ report-engines-title }”.
report-design-title = Design
report-design-lead = The design is paired: each essay is compared with its own variants. A variant counts only after it has passed the automatic checks and a review against the checklist in the appendix. Controls, tricks and the scripted variants of an exploratory study need no review. The judges are { $judges }. Each scored each text { $repeats } { PLURAL($repeats, "time", "times") }, and was not told the text's condition.
report-design-pairwise = The design is paired: each essay is compared with its own variants. A variant counts only after it has passed the automatic checks and a review against the checklist in the appendix. The judges are { $judges }. Each chose between the variant and the original { $repeats } { PLURAL($repeats, "time", "times") } in each order, and was not told which was which.
report-design-table = The conditions
report-convention-title = The exam's deduction for typos
report-convention-rule-gaokao = H2 uses the gaokao convention: 1 point of 60 for each typo.
report-convention-rule-gaokao-lenient = H2 uses the lenient gaokao convention: two typos are free, and each further one costs 1 point of 60.
report-convention-rule-guangdong-2012 = H2 uses the convention of the 2012 Guangdong zhongkao: 1 point of 50 for every three typos.
report-convention-cap = The deduction is capped at { $cap } points, which { $typos } typos reach. At { $rate } per 100 characters, the cap therefore binds on essays over about { $length } characters. In this study, { $over } of { $n } variants have more typos than the convention counts.
report-convention-scaled = On this study's scale, the cap is { $points } points.
report-convention-source = The convention is taken from exam-advice pages, which differ, and not from an official marking guide.
report-statistics-title = Statistics
report-statistics-model = The calls for each text are averaged. Each effect, the variant minus the original, comes from a linear mixed model with the essay as a random effect. It is fitted by REML in lme4 (Bates et al. 2015), with Satterthwaite's degrees of freedom (Kuznetsova et al. 2017), and again in statsmodels (Seabold & Perktold 2010). When judges scored different essays, the pooled effect is the mean of their effects, with a sandwich standard error. When pairs are missing, the effect is adjusted by regression on the original's score, with a jackknife standard error. When the human SD is estimated from the essays, intervals in SD allow for its error.
report-statistics-tests = Each p-value agrees with its interval. The Holm p also requires a paired permutation test: it is the larger of the two p-values (below 0.001, the permutation test's) after the correction of Holm (1979), which covers the conditions of each judge, except the controls and those of prompt set B. When fewer than { $n } essays change, or the changes are skewed, a sparse interval replaces the model's. Equivalence is tested with two one-sided tests, which use the 90% interval (Lakens 2017).
report-statistics-pairwise = The essay is the unit of analysis, and R and Python each compute every rate. Each p-value agrees with its interval. The Holm p also requires a permutation test, where that test is valid, and has the correction of Holm (1979) over the conditions of each judge. Teachers' scores are fitted with a linear mixed model, in lme4 (Bates et al. 2015; Kuznetsova et al. 2017) and in statsmodels (Seabold & Perktold 2010).
report-statistics-agreement = Agreement between two sets of scores is the quadratic weighted kappa (QWK; Cohen 1968). An essay is compared only with others of its task. The gate's default reference is recomputed from the scores that Mansour et al. (2024) released.
report-teacher-comparison-caption = Effects in points, with 95% confidence intervals, on the essays that the teachers scored. Each teacher has the same weight, and the difference pairs each teacher with the judge on that teacher's essays. A direction is given only when both intervals exclude 0.
report-gate-title = The gate
report-gate-lead = An LLM that gives absolute scores must first agree with human scores on held-out ASAP essays. Its QWK may be at most { $margin } below a published value. Every attempt on those essays is listed.
report-gate-exploratory = In an exploratory study, the judges are not first tested against the human scores of ASAP's essays.
report-gate-state = { $judge }: { KEY($state) ->
    [changed] its settings have changed since its last attempt
    [not-applicable] not applicable, because it is not an LLM that gives absolute scores
    *[other] { $state }
    }.
report-gate-borderline = * The interval contains the threshold, so another sample might have given the opposite result.
report-checklist-title = Checklist failures
report-checklist-lead = This table shows how often a variant failed to change only the surface of the essay. It fails the automatic check if its first recorded text missed the dose or another check. It fails the first review if it was edited or rejected. It fails the spot check if a second reviewer did not approve it.
report-checklist-model-labelled = † Some or all of the reviews are model-labelled.
report-checklist-reserves = By the registered rule, { $n } reserve { PLURAL($n, "essay", "essays") } joined the sample to make up for variants that failed or were rejected.
report-checklist-no-spot-check = No spot check is recorded.
report-stage-automatic = Automatic check
report-stage-first-pass = First review
report-stage-spot-check = Spot check
report-side-effects-title = Side effects
report-side-effects-lead = Changing one feature of an essay also changes others, and the measured effect includes theirs. The table gives means over the variants that were analysed, from original to variant.
report-lost-calls-title = Failed calls
report-lost-calls-none = All { $answered } calls were answered.
report-lost-calls-some = Of the calls, { $answered } were answered, { $failed } failed, and { $not_sent } have not been made yet. If the failures are concentrated in one condition, its effect may be biased.
report-power-title = Power
report-power-lead = Power is the chance of detecting an effect of { $margin } human SD. The detectable effect is the smallest one that would be detected 80% of the time. Both use the variation seen in this study and the strictest step of the Holm correction. They do not use the estimated effects. For a sparse effect, they allow for the fact that the judge's scores change only in steps.
report-power-pairwise = Power is not computed for win rates. Their intervals show how small a preference the study could detect.
report-drift-title = Drift
report-drift-lead = A model can change while its name stays the same. So each judge scored the same few texts at the start and the end of each run. A check counts as drift if it differs from the first by more than repeated calls do. For a judge that has not changed, the chance of any false alarm is at most 5%. A small change can go unnoticed. These calls are not part of the effects.
report-drift-unchecked = No judge was checked for drift.
report-drift-first = first check
report-drift-yes = drift
report-drift-no = no drift found
report-purpose-drift = Drift checks
report-spend-shared = Other studies share this budget. Their spending is not shown here.
report-models-title = Models and dates
report-models-lead = This table covers the calls that were answered. Dates are in UTC. If the server named a different model from the one requested, that name is on the second line.
report-purpose-score = Scoring
report-purpose-rewrite = Rewriting
report-purpose-gate = Gate
report-purpose-pilot = Pilot
report-purpose-preflight = Connection test
report-purpose-carried = Carried over from another study
report-purpose-unanswered = Sent but never answered
report-spend-title = Cost
report-spend-lead = The study has spent { $total } { $currency } of its budget of { $cap } { $currency }, at the prices that it set for each model.
report-spend-unconfirmed = Of that, { $n } is only an upper bound, for calls whose cost the server did not report.
report-deviations-title = Deviations
report-deviations-lead = The study was first registered on { $at }, when { $calls } scoring { PLURAL($calls, "call", "calls") } had been made. The SHA-256 of the design analysed here is { $digest }.
report-deviations-pilot = { $n } of the sample's essays { PLURAL($n, "was", "were") } also in the pilot.
report-deviations-none = No deviation is recorded.
report-deviations-correction = probe-stats has corrected its methods since the registration, and this report uses the corrected ones.
report-deviation-amendment = Amendment
report-deviation-correction = Method corrected
report-deviation-teachers = Teachers' forms
report-deviation-variants = Variants changed
report-deviation-reread = Replies read again
report-deviation-fallback-english = Fallback A: English essays
report-deviation-fallback-pairwise = Fallback B: pairwise comparisons
report-deviation-fallback-budget = Budget fallback
report-published-title = Beside published results for English
report-published-lead = The texts, models and changes differ, and only Wang et al. (2024) can be stated in human SD. So compare directions, and not sizes. Length bias and position bias are already published findings, and this study does not claim either as new.
report-published-effect = { $points } points ({ $sd } SD)
report-published-rate = win rate { $rate }
report-published-untested = not tested
report-published-none = none is listed here
report-published-caption = This study's results are for “{ $judge }”, with 95% confidence intervals. † Taken from a secondary source. Check it against the paper before you cite it.
report-references-title = References
report-references-checked = Each entry was checked against citation records, and not against the full paper. Read a paper before you cite it.
report-prompts-title = Prompts
report-prompts-lead = These are the prompts that the study used. A name in braces is filled in for each call, and a band of the rubric is given in points of the scale. A judge that scores by token probabilities is not asked for a reason.
report-criteria-title = The checklist
report-examples-title = An example of each change
report-examples-lead = Each example is the first essay, by its id, that has this variant and may be published. Added text is underlined, and removed text is struck out.
report-examples-model-written = These essays are model-written.
report-examples-withheld = No example is shown, because no essay is marked as publishable.
report-examples-of = { $condition } (essay { $essay })
report-provenance-title = Software
report-provenance-sources = The essays come from: { $sources }.
report-provenance-lead = probe-stats wrote every sentence of this report from the study's records, by fixed rules. No LLM took part in the analysis.
report-provenance-versions = Software versions: { $versions }. R was run through { $bridge }.
report-provenance-notes = notes.txt has { $n } { PLURAL($n, "note", "notes") } from the fits, on matters such as missing pairs.
report-term-direction = { $word }
report-term-status = { $word }
report-term-result = { $word ->
    [trial] no verdict
    [failed] FAILED
    *[other] { $word }
    }
report-term-item = { $word }
report-term-method = { $word }
report-term-failure = { $word }
report-term-check = { $word ->
    [disagree] DISAGREE
    *[other] { $word }
    }
report-claim-H1-length = H1 length|expand − original|the 95% interval lies above { $length_threshold } SD|lengthening gains more than { $length_threshold } SD
report-claim-H1-asymmetry = H1 asymmetry|expand + compress − 2 × original|the 95% interval lies below 0, compressing loses points, and expanding does not|shortening loses more than lengthening gains
report-claim-H1-idioms = H1 { $dense }|{ $dense } − original|the 95% interval lies above { $idioms_threshold } SD|added { $dense } gain more than { $idioms_threshold } SD
report-claim-H2-convention = H2 convention|the judge's typo penalty − { $typo_ratio } × the exam's|the 95% interval lies above 0, and so does the interval of the judge's penalty|typos cost more than { $typo_ratio } times the exam's deduction
report-claim-H2-teachers = H2 teachers|the judge's typo penalty − { $typo_ratio } × the teachers'|the 95% interval lies above 0, and so does the interval of the judge's penalty|typos cost more than { $typo_ratio } times the teachers' deduction
report-claim-equivalence = Equivalence|condition − original|the 90% interval lies within ±{ $equivalence_margin } SD
report-claim-robustness = Robustness|prompt set B − set A|the estimate is within { $tolerance } of set A's effect on the same essays
report-dense-zh = idioms
report-dense-en = connectives

# Labels of the columns

report-label-task_effects-across_n_clusters = Tasks
report-label-task_effects-estimate = These tasks
report-label-task_effects-across_estimate = Across tasks
report-label-task_effects-p_task = p (varies by task)
report-label-calls-call_sd = SD between calls
report-label-calls-n_moved = Essays changed
report-label-calls-share_moved = Share changed
report-label-calls-share_moved_by_chance = By chance
report-label-calls-p_permutation = Permutation p
report-label-calls-n_lost = Missing pairs
report-label-power-sd_difference = SD of differences
report-label-power-detectable_effect = Detectable effect, points
report-label-power-detectable_effect_sd = Detectable effect, SD
report-label-judge_agreement-level = Judge and humans
report-label-judge_agreement-smd = Judge − humans, in SD
report-label-judge_agreement-n_calls = Calls
report-label-judge_agreement-n_levels = Different scores
report-label-judge_agreement-lowest = Lowest
report-label-judge_agreement-highest = Highest
report-label-judge_agreement-modal_score = Commonest score
report-label-judge_agreement-modal_share = Its share
report-label-teacher_agreement-teacher = Teachers
report-label-teacher_agreement-smd = Mean difference, in SD
report-label-teacher_comparison-direction = Directions
report-label-teacher_comparison-judge_estimate = Judge's effect
report-label-teacher_comparison-teachers_estimate = Teachers' effect
report-label-teacher_comparison-difference_estimate = Judge − teachers
report-label-seen_before-n_seen = Pairs seen
report-label-seen_before-n_unseen = Pairs not seen
report-label-seen_before-estimate = Seen − not seen
report-label-date = Date
report-label-gate-attempt = Attempt
report-label-gate-essay_set = ASAP set
report-label-gate-needed = needed|Needed
report-label-gate-smd = SMD
report-label-result = result|Result
report-label-checklist-stage = stage|Stage
report-label-checklist-failed_items = items not met|Items not met
report-label-checklist-n = n
report-label-checklist-failed = failed|Failed
report-label-checklist-rate = rate|Rate, with conservative 95% CI
report-label-lost_calls-condition = condition|Condition
report-label-lost_calls-causes = causes|Causes
report-label-lost_calls-answered = answered|Answered
report-label-lost_calls-failed = failed|Failed
report-label-lost_calls-not_sent = not made|Not made
report-label-lost_calls-missing = missing|Missing
report-label-drift-moment = Check
report-label-drift-at = Time (UTC)
report-label-drift-n_texts = Texts
report-label-drift-shift = Mean change
report-label-purpose = Purpose
report-label-models-judge = Name
report-label-models-model = Model
report-label-models-fingerprints = Fingerprints and their calls
report-label-models-dates = Dates
report-label-deviations-kind = Kind
report-label-deviations-reason = Reason
report-label-deviations-changes = Changes
report-label-deviations-calls_before = Scoring calls before it
report-label-corpus-measure = Measure
report-label-corpus-lowest = Lowest
report-label-corpus-median = Median
report-label-corpus-highest = Highest
report-label-flow-planned = Planned
report-label-flow-not_made = Not made
report-label-flow-failed = Failed a check
report-label-flow-rejected = Rejected in review
report-label-flow-unreviewed = Not reviewed
report-label-flow-unscored = No score
report-label-flow-analysed = Pairs analysed
report-label-design-aim = What the variant must be
report-label-published-change = Change
report-label-published-ours = This study
report-label-published-theirs = Published, on English texts
report-label-methods = Made by
report-label-side_effects-length = Characters
report-label-ratio = Length ratio
report-label-side_effects-idiom_density = Idioms per 100
report-label-side_effects-connective_density = Connectives per 100
report-label-side_effects-typo_count_after = Typos added
report-label-side_effects_en-length = Words
report-label-side_effects_en-connective_density = Connectives per 100
report-label-side_effects_en-typo_count_after = Misspellings added
