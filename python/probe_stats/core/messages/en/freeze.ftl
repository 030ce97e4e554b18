freeze-missing = The sample is not frozen. Freeze it first.
freeze-no-essays = The study has no essays. Import them first.
freeze-already = { $frozen } essays are frozen already. You can draw { $n } in their place.
freeze-new = { $n } essays are frozen (seed { $seed }).
freeze-same = { $n } essays are frozen, as before (seed { $seed }).
freeze-sd = Human SD: { $sd } points of { $scale }, from { $source }.
freeze-few = { $n } essays are fewer than the protocol's { $protocol }, so small effects may go undetected.
freeze-flagged = Of { $total } essays, { $n } { PLURAL($n, "is", "are") } left out as duplicates or empty.
freeze-piloted = Of { $total } essays, { $n } { PLURAL($n, "is", "are") } left out as the pilot's, unless you keep them.
freeze-short = Very short essays were needed to fill the sample: { $essays }.
freeze-cannot-draw = A sample of { $n } cannot be drawn: it needs at least 2 essays, and { $usable } can be used.
freeze-import-more = Import more essays, or ask for fewer.
freeze-declare-scale = If they were always on { $min }–{ $max }, import them again with that scale, and freeze again.
freeze-other-scale = human_sd = { $sd } was set for the scale { $old }. On { $new } the same spread is { $same }.
    Change human_sd, unless { $sd } is right for { $new }.
freeze-unknown-scale = The human scores of { $essays } were imported around a change of the scale, and the records do not show which scale they are on.
    Import them again, and give their scale.
freeze-outside = The human scores run from { $low } to { $high }, outside the study's scale of { $scale }.
    Correct the study's scale, or import them again and give their own.
freeze-changed = The scale, human_sd or the human scores have changed since the sample was frozen.
    Freeze again, to compute the human SD of the same essays anew.
freeze-few-scores = The human SD cannot be computed: { $scored } of the { $n } essays have a human score.
    { freeze-get-sd }
freeze-same-scores = The human SD cannot be computed: every essay of the sample has the same score.
    { freeze-get-sd }
freeze-few-levels = The human SD cannot be computed: the human scores have only { $levels } { PLURAL($levels, "level", "levels") }, too few to give an SD in points of { $scale }.
    { freeze-get-sd }
freeze-get-sd = Have teachers score the sample first, or set the human SD yourself.
freeze-reserve = { $n } more { PLURAL($n, "is", "are") } in reserve, to join the sample in a fixed order if variants fail or are rejected.
freeze-few-reserves = Only { $n } of the usual { $wanted } essays are left for the reserve, so failed or rejected variants may make the sample too small. Import more and draw the sample again, or later make such variants again.
freeze-cannot-reserve = A reserve of { $n } cannot be drawn: the sample leaves { $left } essays.
    Import more, or ask for a smaller reserve.
freeze-reserve-already = { $frozen } essays are in reserve already. You can draw { $n } in their place.
freeze-reserve-cost = If all { $n } reserve essays are needed, they add about { $cost } { $currency }.
