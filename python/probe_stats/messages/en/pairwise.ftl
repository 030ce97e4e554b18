pairwise-key = Win rate: how often the variant beats its original, over both orders. A tie counts as half a win. Flip rate: the share of essays in which the same version wins in both orders, although the content is the same. Chance favours neither version, so flip p tests the direction of the flips. The intervals are conservative: they contain the true rate in at least 95% of samples.
pairwise-key-position = Position bias. First wins: how often the text shown first wins (0.5 means no bias). Reversals: the share of pairs whose winner changes with the order.
pairwise-header-wins = condition|n|lost|win rate|95% CI|perm. p|Holm p|engines
pairwise-header-flips = condition|flip rate|95% CI|to variant|to original|flip p|Holm p
pairwise-header-position = n|first wins|95% CI|perm. p|reversals|95% CI|engines
pairwise-wrong-option = --{ $option } is for scores, and cannot be used with --pairwise.
pairwise-split-advice = Use --judge to analyse each value separately, or --repeat if the column numbers the calls.
pairwise-too-many = { $name } has more than the limit of { $most } conditions × judges.
pairwise-call-twice = { $place }: the same essay, condition, judge, order and repeat appear twice.
    Delete the copy, give each call its own number, or name the judge column with --judge.
pairwise-bad-variant_position = { $place }: the variant_position is { $cell }.
    It must be first or second.
pairwise-bad-winner = { $place }: the winner is { $cell }.
    It must be variant, original or tie, or empty for a failed call.
pairwise-all-failed = Every call failed: no row has a winner.
pairwise-no-pairs = No condition has two essays that were judged in both orders.
    Each pair must be judged once with the variant first, and once with it second.
pairwise-position = position
pairwise-disagree = The engines disagree on { $judge }, { $what }: { $why }.
pairwise-left-out = These are left out, because fewer than two essays were judged in both orders: { $names }.
pairwise-losses = { $failed } of { $calls } calls failed, and { $lost } { PLURAL($lost, "pair was", "pairs were") } left out for lack of a result in both orders. If the losses depend on the condition, they can bias its rates.
pairwise-uneven = For { $judges }, one order has more successful calls than the other in many pairs. The p-values can then be a little too small.
pairwise-reverses = For { $judge }, the winner changes with the order in { $share } of pairs. This pulls its win rates towards 0.5, and can hide a preference.
