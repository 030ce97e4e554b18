"""The calls of the two judges that need no server, as records like any other."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

from probe_stats.judges.baseline import cross_fitted
from probe_stats.judges.simulated import Simulated
from probe_stats.judges.slots import Slot
from probe_stats.study.calls import Call
from probe_stats.study.config import ORIGINAL
from probe_stats.study.folder import Study, Version

Scorer = Callable[[Version, object], float]


def local_calls(study: Study, name: str, slots: Sequence[Slot]) -> list[Call]:
    judge, scale = study.config.judges[name], study.config.scale
    score = _scorer(study, name, slots)

    def result(slot: Slot) -> dict[str, Any]:
        call = (slot.purpose, slot.repeat, slot.position, slot.version.condition)
        if slot.position is None:
            return {"score": score(slot.version, call)}
        lead = score(slot.version, call) - score(_original(slot.version), call)
        lead += judge.effects.position * (1 if slot.position == "first" else -1)
        return {"winner": "variant" if lead > 0 else "original" if lead < 0 else "tie"}

    shared = {"judge": name, "provider": judge.provider, "scale": scale, "outcome": "ok"}
    return [
        Call.model_validate({"id": uuid.uuid4().hex, **shared, **slot.about, **result(slot)})
        for slot in slots
    ]


def _scorer(study: Study, name: str, slots: Sequence[Slot]) -> Scorer:
    config = study.config
    if config.judges[name].provider == "simulated":
        return Simulated(name, config.judges[name], config.scale, config.seed).score
    versions = {
        (version.essay.essay, version.condition): version
        for slot in slots
        for version in (slot.version, _original(slot.version))
    }
    scores = cross_fitted(
        study.sample().values(), versions.values(), config.scale, config.language, config.seed
    )
    return lambda version, _: scores[version.essay.essay, version.condition]


def _original(version: Version) -> Version:
    return Version(version.essay, ORIGINAL, version.essay.text)
