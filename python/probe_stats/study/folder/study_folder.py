"""A study folder, and what its records add up to."""

import time
from collections.abc import Container, Iterator, Sequence
from copy import copy
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from probe_stats.collect.calls import Receipt
from probe_stats.collect.log import Log
from probe_stats.collect.records import (
    ORIGINAL,
    Essay,
    Variant,
    Version,
    base_condition,
    prompt_hash,
    text_hash,
)
from probe_stats.collect.sampling import stratified_order
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.tables import read_bytes, read_text, write_file
from probe_stats.study.folder.names import NameList, Names
from probe_stats.study.folder.records import Deviation, Freeze, Rating, Review
from probe_stats.study.folder.upgrade import Upgrade

MANIFEST = "bundle.json"
_NAMES = "names.json"
_TICK = 0.02  # seconds, of the clock that dates files
M = TypeVar("M", bound=BaseModel)


def _stamp(path: Path) -> object:
    """What changes when the file does. One just written may change again in the same clock tick."""
    if not path.exists():
        return None
    status = path.stat()
    is_fresh = abs(time.time() - status.st_mtime) < _TICK
    return object() if is_fresh else (path, status.st_mtime_ns, status.st_size)


class StudyLog(Log[M]):
    """A log in today's format, and with today's names for the judges and the conditions."""

    def __init__(self, study: "StudyFolder", name: str, model: type[M]) -> None:
        super().__init__(study.root / name, model)
        self._study = study
        self._has_names = not model.model_fields.keys().isdisjoint(("judge", "condition"))
        self._parsed: tuple[object, list[M]] = None, []

    def __iter__(self) -> Iterator[M]:
        """The records are kept in memory until the file changes."""
        stamp = _stamp(self.path), self._study.upgrade.content(self.path)
        if (parsed := self._parsed)[0] != stamp:
            parsed = self._parsed = stamp, list(self.stream())
        return iter(parsed[1])

    def stream(self) -> Iterator[M]:
        """One record at a time, for a file that may be too large to keep."""
        records = self.read(self._study.upgrade.content(self.path))
        return map(self._study.names.as_today, records) if self._has_names else records

    def append(self, *records: M) -> None:
        if records and self._has_names:
            self._study.names.save()
            records = tuple(map(self._study.names.as_recorded, records))
        if records:
            self._study.upgrade.save()
            super().append(*records)


class StudyFolder:
    """Looks at the disk on every call, so that no step works on a stale view."""

    def __init__(self, root: Path, allow_commands: bool = False) -> None:
        """`allow_commands` comes from the user each time. In a file, it would travel along."""
        if not (root / "study.toml").is_file():
            raise InputError("folder-no-study", folder=root.resolve())
        self.root, self.allow_commands = root, allow_commands
        self.is_bundle = (root / MANIFEST).exists()
        self.results = root / "results"
        self.forms = root / "forms"  # pages and workbooks for people; never bundled
        self.private = root / "private"  # the key to the teachers' codes; never bundled
        self.upgrade = Upgrade(root)
        self.config = self.upgrade.config
        self.essay_log = StudyLog(self, "essays.jsonl", Essay)
        self.variant_log = StudyLog(self, "variants.jsonl", Variant)
        self.review_log = StudyLog(self, "reviews.jsonl", Review)
        self.rating_log = StudyLog(self, "ratings.jsonl", Rating)
        self.deviation_log = StudyLog(self, "deviations.jsonl", Deviation)
        self.receipt_log = StudyLog(self, "calls.jsonl", Receipt)  # as recorded; only for reading
        self._history: tuple[object, list[Variant]] = None, []
        self._pilot_pool: dict[str, Essay] = {}

    @cached_property
    def names(self) -> Names:
        saved = self.read_document(_NAMES, NameList)
        return Names(self.config, saved, partial(self.write_document, _NAMES))

    def prompt(self, name: str) -> str:
        """A file of the study's own prompts/ folder, such as "scoring/template.txt"."""
        return read_text(self.root / "prompts" / name).replace("\r\n", "\n")

    def rubric_hash(self) -> str:
        return text_hash(self.prompt(f"scoring/rubric.{self.config.language}.txt"))

    def read_document(self, name: str, model: type[M]) -> M | None:
        """A whole-file JSON record such as freeze.json; None if it is not there yet."""
        converted = self.upgrade.content(path := self.root / name)
        if not (converted or path.exists()):
            return None
        try:
            return model.model_validate_json(converted or read_bytes(path))
        except ValidationError as error:
            raise InputError("folder-damaged", name=name, why=error.errors()[0]["msg"]) from None

    def write_document(self, name: str, document: BaseModel) -> None:
        self.upgrade.save()
        write_file(self.root / name, document.model_dump_json(indent=2) + "\n")

    def essays(self) -> dict[str, Essay]:
        latest = {essay.essay: essay for essay in self.essay_log}
        return {name: essay for name, essay in latest.items() if not essay.removed}

    def ratings(self) -> list[Rating]:
        """Oldest first, each with its scale. Take its points from `score_on`."""
        return list(self.rating_log)

    def blind_ratings(self, versions: Sequence[Version]) -> list[Rating]:
        """Each teacher's latest rating of these texts, by teacher and in the texts' order."""
        current = {v.subject: n for n, v in enumerate(versions)}
        latest = {
            (rating.teacher, current[key]): rating
            for rating in self.ratings()
            if rating.purpose == "blind"
            and (key := (rating.essay, rating.condition, rating.text_hash)) in current
        }
        return [latest[key] for key in sorted(latest)]

    def reference_ratings(self) -> list[Rating]:
        """Of the essays as they now read, oldest first."""
        hashes = {name: text_hash(essay.text) for name, essay in self.essays().items()}
        return [
            rating
            for rating in self.ratings()
            if rating.purpose == "reference" and rating.text_hash == hashes.get(rating.essay)
        ]

    def freeze(self) -> Freeze | None:
        return self.read_document("freeze.json", Freeze)

    def sample(self) -> dict[str, Essay]:
        """The frozen essays with the reserves that they need. Before a freeze, all usable ones."""
        if self._pilot_pool:
            return self._pilot_pool
        essays, freeze = self.frozen(), self.freeze()
        if freeze is None or not freeze.reserve:
            return essays
        return {name: essays[name] for name in (*freeze.essays, *self.called_up(freeze))}

    def for_pilot(self) -> "StudyFolder":
        """The study as a pilot sees it: after a freeze, its `sample` is of the other essays.

        A frozen essay that a pilot has had already may be in one again.
        """
        if self.freeze() is None or self.config.exploratory:
            return self
        view, unseen = copy(self), self.frozen().keys() - self.piloted()
        view._pilot_pool = {
            name: essay
            for name, essay in self.essays().items()
            if name not in unseen and set(essay.flags) <= {"short"} and not essay.asides
        }
        if not view._pilot_pool:
            raise Stopped("score-pilot-no-essays")
        return view

    def called_up(self, freeze: Freeze) -> list[str]:
        """The fewest reserves, in their order, that make up every condition's lost variants.

        It reads the checks and the reviews, and never a score.
        """
        lost = self.variants().keys() - self.usable().keys()
        short = {c: sum((name, c) in lost for name in freeze.essays) for c in self.config.probes}
        called = []
        for name in freeze.reserve:
            if all(n <= 0 for n in short.values()):
                break
            called.append(name)
            short = {c: n - ((name, c) not in lost) for c, n in short.items()}
        return called

    def standing_by(self) -> list[Essay]:
        """The reserves that are not in the sample now."""
        sample = self.sample()
        return [essay for name, essay in self.frozen().items() if name not in sample]

    def frozen(self) -> dict[str, Essay]:
        """Every essay that is in the sample or may join it."""
        essays, freeze = self.essays(), self.freeze()
        if freeze is None:
            return {
                name: essay for name, essay in essays.items() if essay.text and not essay.asides
            }
        names = [*freeze.essays, *freeze.reserve]
        if lost := [name for name in names if name not in essays]:
            raise InputError("folder-lost-essay", essay=lost[0])
        if not (scores := freeze.reference_scores):
            return {name: essays[name] for name in names}
        scales = {"human_scale": None, "study_scale": freeze.scale}
        return {
            name: essays[name].model_copy(update={"human_score": scores.get(name), **scales})
            for name in names
        }

    def piloted(self) -> set[str]:
        """The essays that a pilot has sent, also if one has since come back under another id."""
        calls = [call for call in self.receipt_log if call.purpose == "pilot"]
        names = {call.essay for call in calls}
        # Originals only: the off-topic control's variant is the text of another essay.
        texts = {call.text_hash for call in calls if call.condition == ORIGINAL}
        return {k for k, e in self.essays().items() if k in names or text_hash(e.text) in texts}

    def pilot_essays(self, among: set[str], most: int | None) -> set[str]:
        """`perturb --n` and `score --pilot --n` both draw from here, so they meet."""
        if most is None:
            return among
        scale = self.config.scale
        human = {name: essay.human_score_on(scale) for name, essay in self.sample().items()}
        order = stratified_order(human, self.config.seed, "pilot")
        return set([name for name in order if name in among][:most])

    def variant_history(self) -> list[Variant]:
        """Every variant, oldest first, of the essays, conditions and prompts as they now stand."""
        own = self.root / "prompts"
        files = {path.relative_to(own).as_posix(): path for path in own.glob("rewriting/*/*/*.txt")}
        stamp = [*map(_stamp, (self.essay_log.path, self.variant_log.path, *files.values()))]
        if (history := self._history)[0] != stamp:
            history = self._history = stamp, list(self._current_variants(files.keys()))
        return history[1].copy()

    def _current_variants(self, prompts: Container[str]) -> Iterator[Variant]:
        hashes = {name: text_hash(essay.text) for name, essay in self.essays().items()}
        doses = {name: condition.settings for name, condition in self.config.conditions.items()}
        prompt = cache(lambda name: prompt_hash(self.prompt(name)) if name in prompts else None)
        return (
            variant
            for variant in self.variant_log
            if hashes.get(variant.essay) == variant.original_hash
            and (dose := doses.get(base_condition(variant.condition)))
            and variant.details.get("dose", dose) == dose
            and hashes.get(variant.details.get("donor", "")) == variant.details.get("donor_hash")
            and all(prompt(name) == was for name, was in variant.details.get("prompts", {}).items())
        )

    def variants(self) -> dict[tuple[str, str], Variant]:
        """The latest variant, failed or not, by essay and condition."""
        return {variant.key: variant for variant in self.variant_history()}

    def decisions(self) -> dict[tuple[str, str, str], Review]:
        """The latest decision by essay, condition and text hash. Spot checks decide nothing."""
        latest = {
            (review.essay, review.condition, review.text_hash): review
            for review in self.review_log
            if review.role == "review"
        }
        return {key: review for key, review in latest.items() if review.decision != "withdraw"}

    def usable(self) -> dict[tuple[str, str], Variant]:
        """The current variants that have neither failed nor been rejected."""
        rejected = {key for key, review in self.decisions().items() if review.decision == "reject"}
        return {
            key: variant
            for key, variant in self.variants().items()
            if variant.status == "ok" and variant.subject not in rejected
        }

    def versions(
        self, approved_only: bool = True, of: dict[str, Essay] | None = None
    ) -> list[Version]:
        """The sample's usable variants, and the original of each essay that has one.

        Without `approved_only`, variants that still await their review count too.
        `of` takes the sample's place.
        """
        essays, decisions, due = of or self.sample(), self.decisions(), self.config.to_review
        usable: dict[str, list[Version]] = {name: [] for name in essays}
        for (name, condition), variant in self.usable().items():
            is_due = approved_only and base_condition(condition) in due
            if name in essays and (variant.subject in decisions or not is_due):
                usable[name].append(Version(essays[name], condition, variant.text, variant))
        return [
            version
            for name, variants in usable.items()
            if variants
            for version in (Version.original(essays[name]), *variants)
        ]
