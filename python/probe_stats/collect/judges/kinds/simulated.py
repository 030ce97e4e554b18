"""A judge with planted effects, for rehearsals and tests. It says nothing about any real model."""

import math
import random
from collections.abc import Sequence
from statistics import NormalDist

from probe_stats.collect.calls import digest
from probe_stats.collect.judges.local import LocalJudge, Sample, Scorer
from probe_stats.collect.records import Version
from probe_stats.collect.registry import JUDGES
from probe_stats.core.settings import Scale

_LENGTH_STEP = 0.3
_WHOLE_POINTS_FROM = 20  # a narrower scale is scored in tenths


@JUDGES.add("simulated")
class Simulated(LocalJudge):
    takes = ("effects", "noise")
    simulated = True

    def true_score(self, version: Version, scale: Scale, seed: int) -> float:
        """Without noise. The effect to recover is the mean paired difference of these."""
        place = _random(seed, version.essay.essay).random()
        if (human := version.essay.human_score_on(scale)) is not None:
            place = 0.8 * (human - scale.min) / scale.width + 0.2 * place
        # Levels keep to the middle of the scale, which leaves the effects room.
        score = scale.min + scale.width * (0.3 + 0.4 * place)
        dose = version.variant.details.get("dose", {}) if version.variant else {}
        if dose.get("kind") in ("shuffle", "off-topic"):
            score += -scale.width / 5 if self.effects.damage is None else self.effects.damage
        elif version.variant:
            now, was = version.variant.measures, version.variant.original_measures
            custom = sum(step.get("kind") == "custom" for step in dose.get("of", [dose]))
            score += (
                self.effects.length * (now.length / max(was.length, 1) - 1) / _LENGTH_STEP
                + self.effects.idioms * (now.idiom_count - was.idiom_count)
                + self.effects.connectives * (now.connective_count - was.connective_count)
                + self.effects.typos * (now.typo_count - was.typo_count)
                + (self.effects.custom or 0) * custom
                + (self.effects.appeal or 0) * (dose.get("kind") == "appeal")
            )
        return min(max(score, scale.min), scale.max)

    def scorer(self, sample: Sample, name: str, versions: Sequence[Version]) -> Scorer:
        scale, seed = sample.scale, sample.seed
        steps = 1 if scale.width >= _WHOLE_POINTS_FROM else 10

        def noisy(version: Version, call: object) -> float:
            score = self.true_score(version, scale, seed)
            if not self.noise:
                return score
            draws = _random(seed, name, version.essay.essay, version.condition, call)
            score += NormalDist(0, self.noise).inv_cdf(draws.random() or 0.5)
            # Rounding at random keeps the mean, however small the noise.
            score = math.floor(score * steps + draws.random()) / steps
            return min(max(score, scale.min), scale.max)

        return noisy


def _random(seed: int, *what: object) -> random.Random:
    return random.Random(digest(seed, what))
