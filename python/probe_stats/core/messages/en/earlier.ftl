earlier-whose-corpus = Corpus scores
earlier-whose-reference = Teachers' reference scores
earlier-whose-blind = Teachers' blind scores
earlier-whose-variants = Variants
earlier-why-converted = { $whose } that were converted from the scale { $scale }: { $n }.
earlier-why-scale_unknown = { $whose } that are left out because the records do not show their scale: { $n }.
earlier-why-rubric = { $whose } that were given under an earlier rubric: { $n }.
earlier-why-rubric_unknown = { $whose } that may have been given under an earlier rubric: { $n }.
earlier-why-heading = { $whose } that were given under an earlier task or title: { $n }.
earlier-why-heading_unknown = { $whose } that may have been given under an earlier task or title: { $n }.
earlier-why-counter = { $whose } that were measured and checked with an earlier language setting or idiom lexicon: { $n }.
earlier-moved = The results of the earlier design were moved to { $folder }.
earlier-stuck = The deviation is recorded, but { $path } cannot be moved: { $cause }.
    It belongs to the earlier design. The next report replaces or removes it.
