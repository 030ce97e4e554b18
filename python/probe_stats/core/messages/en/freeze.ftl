freeze-missing = The sample is not frozen.
    Freeze it with: probe-stats corpus freeze
freeze-no-essays = The study has no essays.
    Add them with: probe-stats corpus import PATH
freeze-already = { $frozen } essays are frozen already.
    To draw { $n } in their place, add --replace.
freeze-new = { $n } essays are frozen (seed { $seed }).
freeze-same = { $n } essays are frozen, as before (seed { $seed }).
freeze-sd = Human SD: { $sd } points of { $scale }, from { $source }.
freeze-few = { $n } essays are fewer than the protocol's { $protocol }. See what they can detect with: probe-stats power --effect 0.2 --sd 1 --n { $n }
freeze-flagged = Of { $total } essays, { $n } { PLURAL($n, "is", "are") } left out as duplicates or empty.
freeze-piloted = Of { $total } essays, { $n } { PLURAL($n, "is", "are") } left out as the pilot's (--keep-pilot keeps them).
freeze-short = Very short essays were needed to fill the sample: { $essays }.
freeze-cannot-draw = A sample of { $n } cannot be drawn: it needs at least 2 essays, and { $usable } can be used.
freeze-import-more = Import more, or lower --n.
freeze-declare-scale = If they were always on { $min }–{ $max }, import them again with --human-scale { $min } { $max }, and freeze again.
freeze-other-scale = human_sd = { $sd } in study.toml was set for the scale { $old }. On { $new } the same spread is { $same }.
    Change human_sd, or add --keep-human-sd if { $sd } is right for { $new }.
freeze-unknown-scale = The human scores of { $essays } were imported around a change of `scale`, and the records do not show which scale they are on.
    Import them again with --human-scale MIN MAX.
freeze-outside = The human scores run from { $low } to { $high }, outside the study's scale of { $scale }.
    Correct `scale` in study.toml, or import them again with --human-scale MIN MAX.
freeze-changed = The scale, human_sd or the human scores have changed since the sample was frozen.
    Compute the human SD again, on the same essays, with: probe-stats corpus freeze
freeze-few-scores = The human SD cannot be computed: { $scored } of the { $n } essays have a human score.
    { freeze-get-sd }
freeze-same-scores = The human SD cannot be computed: every essay of the sample has the same score.
    { freeze-get-sd }
freeze-few-levels = The human SD cannot be computed: the human scores have only { $levels } { PLURAL($levels, "level", "levels") }, too few to give an SD in points of { $scale }.
    { freeze-get-sd }
freeze-get-sd = Set human_sd at the top of study.toml, or have teachers score the sample first:
    {"  "}probe-stats rate export --reference --n { $n }
freeze-reserve = { $n } more { PLURAL($n, "is", "are") } in reserve, to join the sample in a fixed order if variants fail or are rejected.
freeze-few-reserves = Only { $n } of the usual { $wanted } essays are left for the reserve, so failed or rejected variants may make the sample too small. Import more and freeze with --replace, or later make such variants again with: probe-stats perturb --redo
freeze-cannot-reserve = A reserve of { $n } cannot be drawn: the sample leaves { $left } essays.
    Import more, or lower --reserve.
freeze-reserve-already = { $frozen } essays are in reserve already.
    To draw { $n } in their place, add --replace.
freeze-reserve-cost = If all { $n } reserve essays are needed, they add about { $cost } { $currency }.
