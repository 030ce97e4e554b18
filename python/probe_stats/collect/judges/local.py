"""Judges that are computed from the study itself: they are sent nothing, and cost nothing."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

from probe_stats.collect.calls import Call
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.judges.slots import Slot
from probe_stats.study.folder.records import text_hash
from probe_stats.study.folder.study_folder import StudyFolder, Version

Scorer = Callable[[Version, object], float]


class LocalJudge(Judge):
    """A kind defines `scorer` in place of `connect`."""

    gated = False

    def scorer(self, study: StudyFolder, name: str, versions: Sequence[Version]) -> Scorer:
        """A function from one of these versions, and what tells its calls apart, to a score."""
        raise NotImplementedError

    def identity(self) -> tuple[object, ...]:
        own = self.model_dump(exclude=set(Judge.model_fields))
        effects = self.effects.model_dump(exclude_defaults=True)
        return self.provider, effects, float(self.noise), *own.items()

    def setup(self, study: StudyFolder, prompt: Prompt) -> tuple[object, ...]:
        essays = [
            (name, text_hash(essay.text), essay.human_score_on(prompt.scale))
            for name, essay in sorted(study.frozen().items())
        ]
        return *self.identity(), study.config.seed, (prompt.scale.min, prompt.scale.max), essays

    def calls(self, study: StudyFolder, name: str, slots: Sequence[Slot]) -> list[Call]:
        """Its scores, as records like any other."""
        versions = {
            (version.essay.essay, version.condition): version
            for slot in slots
            for version in (slot.version, Version.original(slot.version.essay))
        }
        score = self.scorer(study, name, list(versions.values()))

        def result(slot: Slot) -> dict[str, Any]:
            call = (slot.purpose, slot.repeat, slot.position, slot.version.condition)
            if slot.position is None:
                return {"score": score(slot.version, call)}
            lead = score(slot.version, call) - score(Version.original(slot.version.essay), call)
            lead += self.effects.position * (1 if slot.position == "first" else -1)
            return {"winner": "variant" if lead > 0 else "original" if lead < 0 else "tie"}

        scale = study.config.scale
        shared = {"judge": name, "provider": self.provider, "scale": scale, "outcome": "ok"}
        return [
            Call.model_validate({"id": uuid.uuid4().hex, **shared, **slot.about, **result(slot)})
            for slot in slots
        ]
