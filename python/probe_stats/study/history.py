"""The scale and rubric of scores that were recorded without them, from the folder's other files."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import BaseModel

from probe_stats.study.config.section import Scale
from probe_stats.study.log import Log
from probe_stats.study.rating_key import read_key
from probe_stats.study.records import UNKNOWN, Essay, Rating, Unknown
from probe_stats.study.registration import registrations

if TYPE_CHECKING:
    from probe_stats.study.folder import StudyFolder


class _Call(BaseModel):
    at: str = ""
    purpose: str
    scale: Scale | None = None


class History:
    def __init__(self, study: "StudyFolder") -> None:
        self._study = study

    def essays(self) -> dict[str, Essay]:
        """The latest record of each essay. A score keeps the scale of the import that gave it."""
        latest: dict[str, Essay] = {}
        since: dict[str, str] = {}
        imports = defaultdict(list)
        for essay in self._study.essay_log:
            if essay.human_score is not None and essay.score_scale is None:
                old = latest.get(essay.essay)
                if not old or old.human_score != essay.human_score or essay.essay not in since:
                    since[essay.essay] = essay.at
                    imports[essay.at].append(essay.human_score)
            else:
                since.pop(essay.essay, None)
            latest[essay.essay] = essay
        scales = {at: self._scale_at(at, imports[at]) for at in set(since.values())}
        return latest | {
            name: latest[name].model_copy(update={"study_scale": scales[at]})
            for name, at in since.items()
        }

    def ratings(self) -> Iterator[Rating]:
        registered = registrations(self._study)
        essays = defaultdict(list)
        for essay in self._study.essay_log:
            essays[essay.essay].append(essay)
        for rating in self.keyed_ratings():
            # Forms are issued only on registered terms, at any time before they come back.
            earlier = [r for r in registered if r.at <= rating.at]
            scale = rating.scale or (
                earlier[-1].scale
                if len({r.scale for r in earlier}) == 1
                else self._scale_at(rating.at, [] if rating.score is None else [rating.score])
            )
            rubrics = {r.rubric for r in earlier or registered[:1]}
            headings = {e.heading for e in essays[rating.essay] if e.at <= rating.at}
            rubric, heading = rating.rubric or only(rubrics), rating.heading or only(headings)
            yield rating.model_copy(update={"scale": scale, "rubric": rubric, "heading": heading})

    def keyed_ratings(self) -> Iterator[Rating]:
        """With the scales that only the rating key knows, which a bundle does not hold."""
        ratings, issued = list(self._study.rating_log), defaultdict(set)
        if not all(rating.scale for rating in ratings):
            for slot in read_key(self._study).slots.values():
                issued[slot.subject].add(slot.scale)
        for rating in ratings:
            if rating.scale is None and len(scales := issued[rating.subject]) == 1:
                rating = rating.model_copy(update={"scale": next(iter(scales))})
            yield rating

    @cached_property
    def _sightings(self) -> list[tuple[str, Scale]]:
        """When the study was seen to have which scale, oldest first."""
        calls = Log(self._study.root / "calls.jsonl", _Call)
        freeze = self._study.freeze()
        seen = [
            *((r.at, r.scale) for r in registrations(self._study)),
            *((c.at, c.scale) for c in calls if c.purpose in ("pilot", "score")),
            *((r.at, r.scale) for r in self.keyed_ratings()),
            *([(freeze.at, freeze.scale)] if freeze else []),
        ]
        known = dict.fromkeys((at, scale) for at, scale in seen if isinstance(scale, Scale))
        return sorted(known, key=lambda sighting: sighting[0])

    def _scale_at(self, at: str, scores: Collection[float]) -> Scale | Unknown:
        """That of the sightings on both sides. If they differ, the one that holds the scores."""
        before = [scale for time, scale in self._sightings if time < at]
        after = [scale for time, scale in self._sightings if time >= at]
        scales = {*before[-1:], after[0] if after else self._study.config.scale}
        if len(scales) > 1:
            scales = {s for s in scales if all(s.min <= score <= s.max for score in scores)}
        return scales.pop() if len(scales) == 1 else UNKNOWN


def only(hashes: Collection[str]) -> str:
    """Empty where there is no record, and so no sign of a change."""
    return UNKNOWN if len(hashes) > 1 else "".join(hashes)
