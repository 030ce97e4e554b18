"""Judges that are computed from the study itself: they are sent nothing, and cost nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.records import Essay, Version, text_hash
from probe_stats.core.settings import Scale

Scorer = Callable[[Version, object], float]


@dataclass(frozen=True)
class Sample:
    """All that a local judge knows of its study."""

    essays: Mapping[str, Essay]
    scale: Scale
    language: str
    seed: int

    def identity(self) -> tuple[object, ...]:
        essays = [
            (name, text_hash(essay.text), essay.human_score_on(self.scale))
            for name, essay in sorted(self.essays.items())
        ]
        return self.seed, self.scale.ends, essays


class LocalJudge(Judge):
    """A kind defines `scorer` in place of `connect`. A Sample takes the place of its prompt."""

    gated = False
    is_called = False

    def scorer(self, sample: Sample, name: str, versions: Sequence[Version]) -> Scorer:
        """A function from one of these versions, and what tells its calls apart, to a score."""
        raise NotImplementedError

    def identity(self) -> tuple[object, ...]:
        own = self.model_dump(exclude=set(Judge.model_fields))
        effects = self.effects.model_dump(exclude_defaults=True)
        return self.provider, effects, float(self.noise), *own.items()
