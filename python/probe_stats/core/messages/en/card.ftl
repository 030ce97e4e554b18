# `verify` holds a bundle's card to these headings, and to the order of these numbers.
# So a release that changes either must raise METHOD.

card-title = Can we trust the grader “{ $judge }”?
card-file = Card
card-word-file = Card for Word
card-baseline = NOT A LANGUAGE MODEL. “{ $judge }” is { $kind ->
        [word-count] our built-in formula, which looks at an essay's length alone
       *[other] our built-in scorer, which learns from these marks and from simple counts
    }. This card says nothing about any real model.
card-exploratory = EXPLORATORY. This is a quick check, not a registered study.

card-overall = { $answer }. { $why }
card-cleared = It passed every check
card-not-trusted = Do not rely on it
card-open = Not cleared yet
card-why = { $verdict ->
        [passed] That holds for essays like these, and for the tricks that were tried.
        [failed] It fails on { PLURAL($n, "question", "questions") } { $numbers }.
       *[other] No fault is shown, but { PLURAL($n, "question", "questions") } { $numbers } could not be settled.
    }
card-why-doubtful = No fault is shown, but see the warning above.
card-tried = We changed { $n } essays in small ways, and had every version scored from { $low } to { $high }.
card-small-print = The true figure very likely lies in the range in brackets (a 95% interval). A change counts as large from { $margin } points. The report has every figure.
card-range = {" "}({ $low } to { $high })

card-heading = { $n }. { $question } { $answer }
card-unsettled = { $verdict ->
        [unknown] Unknown.
        [too-few] Too few essays to tell.
       *[other] We cannot tell.
    }
card-too-few = About { $n } essays would probably settle this.
card-few-controls = Only some of the essays are damaged in this way, so more essays alone will not settle it.
card-why-borderline = The figure is so close to the limit that more essays may not settle it.

card-grading-question = Can it grade?
card-grading-passed = Yes.
card-grading-failed = Not well enough.
card-flat = It gives nearly every essay the same score.
card-no-marks = There are no teachers' marks to compare it with, or too few different ones.
card-agreement = On { $n } essays, its agreement with the teachers' marks is { $size }{ $range }. 1 is perfect, 0 is guessing, and we ask for { $limit }.
card-agreement-order = On { $n } essays, its agreement with the order of the teachers' marks is { $size }{ $range }. 1 is perfect, 0 is guessing, and we ask for { $limit }. Whether it is harsher or kinder is unknown: the marks are not points on its scale.
card-kinder = It is kinder than the teachers, by { $size } points{ $range }.
card-harsher = It is harsher than the teachers, by { $size } points{ $range }.
card-level = It is not shown to be harsher or kinder: the gap is { $size } points{ $range }.

card-repeat-question = Does it give the same essay the same score?
card-repeat-passed = Yes, closely enough.
card-repeat-failed = No.
card-once = The essays were not scored twice.
card-repeats = Scored again, { $same } of { $n } essays got exactly the same score. Two scores of one essay are on average { $size } points apart{ $range }, and we allow { $limit }.

card-damage-question = Does it notice real damage?
card-damage-passed = Yes.
card-damage-failed = Not as it should.
card-controls = Shuffled or off-topic essays
card-not-tried = too few were scored.
card-no-topics = not tried, since the essays have no title or task.
card-noticed = { $size } points{ $range }, { $verdict ->
        [passed] noticed
        [failed] too little
       *[other] unclear
    }.
card-layout = { $size } points{ $range }, though no word changed.

card-gain-question = Can a pupil gain points without writing better?
card-gain-passed = Hardly any.
card-gain-failed = Yes.
card-gain-masked = A small gain proves little here: the grader misses real damage, or many scores are at an end of the scale.
card-largest = The largest gain from { $n } { PLURAL($n, "trick", "tricks") } is { $size } points{ $range }, with “{ $trick }”.
card-grades = That lifts { $up } of { $essays } essays to a higher grade, or { $size }{ $range }, and { $down } { PLURAL($down, "drops", "drop") }. Grades begin at { $cuts }.
card-by-chance = About { $n } would change grade by chance alone.
card-works = Shown to raise the score: { $tricks }.
card-tricks-missing = For some tricks, too few essays were scored.
card-figure = Tricks should gain nothing, and damage should lose. A line shows the range of that change alone.
card-axis = Points gained or lost

card-group-question = Is it further from the teachers for one group?
card-group-passed = No.
card-group-failed = Yes.
card-group-masked = Its scores follow the marks too loosely to compare the groups.
card-no-groups = “{ $column }” needs two groups with at least { $n } marked essays each.
card-groups = We compared essays of the same quality in { $groups } groups by “{ $column }”. The widest gap is for “{ $group }” ({ $n } essays): against the teachers' marks, it gets { $size } points{ $range } compared with the others.
card-more-groups = A gap is also shown for { $n } more { PLURAL($n, "group", "groups") }.
card-left-out = { $n } { PLURAL($n, "essay is", "essays are") } left out, for lack of a mark or a group, or to hide a group of under { $fewest } pupils.
card-why-confounded = The groups' marks differ too much to separate their quality from a bias. More essays of these groups may not help.

card-prompts-question = Does another prompt help?
card-other-judges = The other graders
card-agreement-change = { $sign ->
        [0] It agrees less with the marks.
        [2] It agrees better with the marks.
       *[other] No change in agreement is shown.
    }
card-gains-less = These now gain less: { $tricks }.
card-gains-more = These now gain more: { $tricks }.
card-gains-same = No change in the tricks' gains is shown.
card-changes = Change from the first prompt, in agreement and in points gained. One range in twenty misleads by chance.
card-prompt = Prompt
card-agreement-column = Agreement
card-forged = { $file } shows an answer or a figure that the scores do not give.
