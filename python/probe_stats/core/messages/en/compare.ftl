compare-help = Compare two studies: list what differs in their designs, then estimate how far each effect differs.

    A and B are study folders or bundles. Essays with the same text are paired. Judges and conditions are matched by their settings. The exit status is 3 if the engines disagree.
compare-help-judge = Compare this judge of A with that judge of B. Can be repeated.
compare-help-condition = Compare these two conditions, even if their doses differ. Can be repeated.
compare-help-out = Also write the tables to this folder.
compare-title-design = What differs in the designs. Any of it may be the cause of a difference in the effects.
compare-same-design = The designs do not differ.
compare-label-setting = setting
compare-label-a = A
compare-label-b = B
compare-title = B's effect minus A's, { KEY($unit) ->
    [win-rate] as the share of comparisons that the variant wins
   *[points] in points of A's scale
    }. n is the number of essays in A, in B and in both.
compare-label-estimate = B − A
compare-no-study = { $path } is neither a study folder nor a bundle.
compare-cannot-read = Study { $study } ({ $path }) cannot be compared. { $cause }
compare-scoring = One study has scores and the other has pairwise comparisons, so their effects have no common unit.
compare-no-match = { $option } { $given } does not name a pair. Write NAME_IN_A=NAME_IN_B.
    A has { $a }. B has { $b }.
compare-no-judges = No judge of A matches a judge of B. Name a pair with --judge NAME_IN_A=NAME_IN_B.
    A has { $a }. B has { $b }.
compare-no-conditions = No condition has the same kind and dose in both studies. Name a pair with --condition NAME_IN_A=NAME_IN_B.
    A has { $a }. B has { $b }.
compare-no-pairs = No effect has two complete pairs in each study.
compare-changed = THE BUNDLE'S FILES DO NOT MATCH THEIR CHECKSUMS. { $first } Run `verify` on it.
compare-state = Study { $study }: { $state }
compare-rescaled = B's scores were converted from { $b } to { $a }, in proportion. A judge may use another scale in another way, and that is part of each difference.
compare-same-calls = The studies contain { $n } of the same calls, as a copied folder does. Those calls are not a replication.
compare-other-variants = For the shared essays, { $n } of { $total } variants have different texts in A and B. That is part of each difference.
compare-unmatched = No match was found for { $a } in A, or for { $b } in B. To compare two of them, add for example { $example }.
compare-left-out = Left out, because a study has too few complete pairs: { $rows }.
