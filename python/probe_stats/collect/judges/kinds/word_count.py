"""The plainest comparator, for essays without marks to learn from: the longer, the better."""

import math
from collections.abc import Sequence
from statistics import median

from probe_stats.collect.judges.local import LocalJudge, Sample, Scorer
from probe_stats.collect.records import Version
from probe_stats.collect.registry import JUDGES
from probe_stats.collect.text import language_for

_USUAL, _PER_DOUBLING = 0.7, 0.2  # shares of the scale; the first is for the median length


@JUDGES.add("word-count")
class WordCount(LocalJudge):
    pooled = False

    def scorer(self, sample: Sample, name: str, versions: Sequence[Version]) -> Scorer:
        length, scale = language_for(sample.language).length, sample.scale
        usual = median(max(length(essay.text), 1) for essay in sample.essays.values())

        def score(version: Version, call: object) -> float:
            share = _USUAL + _PER_DOUBLING * math.log2(max(length(version.text), 1) / usual)
            return round(scale.min + scale.width * min(max(share, 0), 1), 3)

        return score
