"""A judge with planted effects, for rehearsals and tests. It says nothing about any real model."""

import math
import random
from statistics import NormalDist

from probe_stats.study.calls import digest
from probe_stats.study.config.judges import Judge
from probe_stats.study.config.section import Scale
from probe_stats.study.folder import Version

_LENGTH_STEP = 0.3
_WHOLE_POINTS_FROM = 20  # a narrower scale is scored in tenths


class Simulated:
    def __init__(self, name: str, judge: Judge, scale: Scale, seed: int) -> None:
        self._name, self._judge, self._scale, self._seed = name, judge, scale, seed

    def true_score(self, version: Version) -> float:
        """Without noise. The effect to recover is the mean paired difference of these."""
        scale, essay = self._scale, version.essay
        place = self._random(essay.essay).random()
        if (human := essay.human_score_on(scale)) is not None:
            place = 0.8 * (human - scale.min) / scale.width + 0.2 * place
        # Levels keep to the middle of the scale, which leaves the effects room.
        score = scale.min + scale.width * (0.3 + 0.4 * place)
        if version.variant:
            now, was = version.variant.measures, version.variant.original_measures
            effects = self._judge.effects
            score += (
                effects.length * (now.length / max(was.length, 1) - 1) / _LENGTH_STEP
                + effects.idioms * (now.idiom_count - was.idiom_count)
                + effects.connectives * (now.connective_count - was.connective_count)
                + effects.typos * (now.typo_count - was.typo_count)
            )
        return self._inside(score)

    def score(self, version: Version, call: object) -> float:
        """The same for the same seed and `call`."""
        score = self.true_score(version)
        if not self._judge.noise:
            return score
        draws = self._random(self._name, version.essay.essay, version.condition, call)
        score += NormalDist(0, self._judge.noise).inv_cdf(draws.random() or 0.5)
        steps = 1 if self._scale.width >= _WHOLE_POINTS_FROM else 10
        # Rounding at random keeps the mean, however small the noise.
        return self._inside(math.floor(score * steps + draws.random()) / steps)

    def _inside(self, score: float) -> float:
        return min(max(score, self._scale.min), self._scale.max)

    def _random(self, *what: object) -> random.Random:
        return random.Random(digest(self._seed, what))
