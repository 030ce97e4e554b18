# These messages are Markdown.
prereg-title = Preregistration
prereg-opening = This is registration { $number }, made at { $at } with probe-stats { $version }. At that time { $calls } scoring { PLURAL($calls, "call", "calls") } had been made, not counting the pilot.

    SHA-256: `{ $digest }`

    ## Question

    How many points does a judge give or take when only the surface of an essay changes?
prereg-design = ## Design

    - **Essays:** { $essays }, each in its original form and under every condition. { $pilot }
    - **Scale:** { $low }–{ $high }. The standard deviation of the human scores (human SD) is { $sd } points, taken from { $source }.
    - **Conditions:** { $conditions }. Their doses are listed under Settings. A variant is scored only if it meets its dose and is approved against the checklist.
    - **Judges:** { $judges }. Each judge is called { $repeats } { PLURAL($repeats, "time", "times") } for { $unit }, blind and in random order. An LLM is called at temperature 0.
prereg-controls = Controls, with the number of essays that get each: { $controls }. They stand outside the Holm family. A judge must be shown to lose points for shuffled sentences and for an essay on another topic, and must not be shown to move by more than the equivalence margin with the layout. If it fails one of these, or gives nearly every essay the same score, no claim about it is refuted or found equivalent.
prereg-conditions-header = Condition|Label|Aim|Also made with prompt set B
prereg-yes = yes
prereg-no = no
prereg-pilot = { $n } of them { PLURAL($n, "was", "were") } scored in a pilot: { $essays }.
prereg-no-pilot = None of them was scored in a pilot.
prereg-unit-absolute = each text
prereg-unit-pairwise = each pair of texts in each order
prereg-none = none
prereg-analysis-pairwise = ## Analysis

    Each variant is compared with its original in both orders. The results are the win rate and the flip rate, with 95% confidence intervals and an exact test. Position bias is reported separately. The hypotheses that are stated in human SD cannot be tested with such data.
prereg-analysis-absolute = ## Analysis

    1. The calls for each essay, condition and judge are averaged. A failed call is treated as missing, and is never imputed.
    2. For each judge and condition, `score ~ condition + (1|essay)` is fitted by REML to the complete pairs of original and variant, in lme4 and in statsmodels. The result is the effect with its 95% confidence interval (Satterthwaite degrees of freedom). A singular fit gets the paired t interval. If pairs are missing, the effect is adjusted by regression on the original's score, with a jackknife interval. If few essays change, or the changes are skewed, a more cautious (sparse) interval is used. Intervals in SD allow for the error of an estimated human SD.
    3. The test is a two-sided sign-flip permutation test, with the Holm correction over the conditions of each judge. An effect is significant only if its interval also excludes 0.
    4. If there are several LLM judges, they are also pooled. Teachers are pooled separately.
prereg-hypotheses = ## Hypotheses
prereg-hypotheses-header = Hypothesis|Quantity|Supported if
prereg-parts = The hypotheses are tested on these conditions: { $expand } for expansion, { $compress } for compression, { $idioms } for idioms, and { $typos } for typos.

    A hypothesis that is not supported is refuted if its whole interval is on the wrong side of the threshold, and is otherwise inconclusive. It is not tested if the conditions or ratings that it needs are missing. In English essays, connectives take the place of idioms and misspellings take the place of typos, and H2 needs teachers.
prereg-questions = ## Further analyses

    These were in registration { $number }, before scoring began. They leave out teachers and prompt set B. The report marks any other analysis as exploratory, and also one whose judges, conditions or scale are amended after scoring begins.
prereg-power = ## Power

    The table is for an effect of { $effect } SD in { $n } pairs, with a two-sided test at 5%. "With Holm" uses the strictest step of the Holm correction, 5% ÷ { $family }.
prereg-power-header = SD of the differences|Power|With Holm|Essays for 80% power|With Holm|Effect detectable with 80% power
prereg-deviations = ## Deviations
prereg-no-deviation = None.
prereg-history-header = Registration|Made at|Scoring calls before it|SHA-256
prereg-settings = ## Settings
prereg-settings-header = Key|Value
prereg-hashes = ## Hashes

    registration.json also has the hash of each essay.
prereg-hashes-header = Content|SHA-256
prereg-all-essays = all essays
prereg-reserve = ## Reserve

    While any condition has fewer than { $size } variants that have neither failed nor been rejected, the next reserve essay joins the sample, under every condition. It leaves again if those variants are remade and it is no longer needed. No score enters this rule, and the human SD does not change. The reserve has { $n } { PLURAL($n, "essay", "essays") }, in this order: { $essays }.
