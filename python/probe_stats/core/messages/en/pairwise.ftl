pairwise-key = Win rate: how often the variant beats its original, over both orders; a tie is half a win. Flip rate: how often the same version wins in both orders.
pairwise-key-clusters = The rates are across { $n } clusters, and each counts once.
pairwise-key-position = Position bias. First wins: how often the text shown first wins (50% means no bias). Reversals: the share of pairs whose winner changes with the order.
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
pairwise-no-clusters = No condition has pairs in two clusters that were judged in both orders.
    Check the column given with --cluster, or leave the option out.
pairwise-position = position
pairwise-disagree = The engines disagree on { $judge }, { $what }: { $why }.
pairwise-left-out = These are left out, because fewer than two essays or clusters were judged in both orders: { $names }.
pairwise-losses = { $failed } of { $calls } calls failed, and { $lost } { PLURAL($lost, "pair was", "pairs were") } left out for lack of a result in both orders. If the losses depend on the condition, they can bias its rates.
pairwise-reverses = For { $judge }, the winner changes with the order in { $share } of pairs. This pulls its win rates towards 0.5, and can hide a preference.
pairwise-label-win_rate = win rate|Win rate
pairwise-label-flip_rate = flip rate|Flip rate
pairwise-label-first_rate = first wins|First text wins
pairwise-label-flip_to_variant = To variant
pairwise-label-flip_to_original = To original
pairwise-label-reversal_rate = reversals|Reversals
