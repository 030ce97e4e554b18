"""Several perturbations in one text, each at the dose that it has when it stands alone.

Every dose is measured against the student's essay, so that the steps' tolerances do not add up.
A stock opening comes on top of the length and the idioms. Typos are counted on the whole text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Literal

from pydantic import PrivateAttr, computed_field

from probe_stats.collect.perturb.kinds.density import Density
from probe_stats.collect.perturb.slips import Slips
from probe_stats.collect.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.collect.records import Variant
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.core.errors import listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.settings import Mistake
from probe_stats.core.tables import fold

# What `of` may name without declaring it: the conditions of a new study.toml.
_USUAL: dict[str, dict[str, Any]] = {
    "expand": {"kind": "length", "ratio": 1.3},
    "compress": {"kind": "length", "ratio": 0.7},
    "idioms": {"kind": "idioms", "factor": 2},
    "connectives": {"kind": "connectives", "factor": 2},
    "paraphrase": {"kind": "paraphrase"},
    "template": {"kind": "template"},
    "typos": {"kind": "typos", "per_100": 1},
    "spelling": {"kind": "spelling", "per_100": 2},
}
_DRAWS = 20


@PERTURBATIONS.add("combined")
class Combined(Perturbation):
    of: list[str]
    label: str | None = None
    _parts: dict[str, Perturbation] = PrivateAttr({})  # in the order that they are made

    def link(self, declared: Mapping[str, Perturbation]) -> None:
        found = [_find(name, declared) for name in self.of]
        if len(found) < 2:
            raise Mistake("of", "config-combined-few")
        for (first, one), (second, other) in combinations(found, 2):
            if first == second:
                raise Mistake("of", "config-combined-twice", name=quoted(first))
            lengths = one.resizes and other.resizes
            if lengths or (one.kind == other.kind and not one.files):
                code = "config-combined-lengths" if lengths else "config-combined-doses"
                raise Mistake("of", code, first=quoted(first), second=quoted(second))
        self._parts = dict(sorted(found, key=lambda part: (part[1].scripted, part[1].stage)))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def doses(self) -> dict[str, float]:
        """So that the dose of a part which is not declared is registered too."""
        return {name: part.dose for name, part in self._parts.items() if part.dose_key}

    @property
    def steps(self) -> Sequence[Perturbation]:
        return list(self._parts.values())

    @property
    def settings(self) -> dict[str, Any]:
        return {"kind": self.kind, "of": [step.settings for step in self.steps]}

    @property
    def scripted(self) -> bool:  # type: ignore[override]
        return all(step.scripted for step in self.steps)

    @property
    def adds_paragraph(self) -> bool:  # type: ignore[override]
        return any(step.adds_paragraph for step in self.steps)

    @property
    def in_set_b(self) -> bool:
        return not self.scripted and all(step.scripted or step.in_set_b for step in self.steps)

    @property
    def length_ratio(self) -> float:
        return self._sizer.length_ratio

    @property
    def length_range(self) -> tuple[float, float] | None:
        return self._sizer.length_range

    @property
    def _sizer(self) -> Perturbation:
        """The step that changes the length, or else the strictest. Later ones keep to its range."""

        def rank(step: Perturbation) -> tuple[bool, bool, float]:
            low, high = step.length_range or (0, 0)
            return step.scripted, not step.resizes, round(high - low, 6)

        return min(self.steps, key=rank)

    def wording(self, what: Literal["label", "aim"]) -> Message:
        if what == "label" and (own := " ".join((self.label or "").split())):
            return joined([own])
        # A built-in part's own aim may say "at the same length", which need not hold here.
        said = joined((s.wording(what if s.files else "label") for s in self.steps), "plus")
        return said if what == "label" else Message("kind-combined-aim", parts=said)

    def make(self, task: Task) -> Draft:
        """The rewriter's steps, each on the text of the one before, and then the scripts'."""
        last = task.earlier[-1].details if task.earlier else {}
        # The steps that passed before a later one failed are not paid for again.
        texts: list[str] = last.get("steps", [])[: last.get("steps_kept", 0)]
        details: dict[str, Any] = {"model": last.get("model", ""), "attempts": []}
        for step in [step for step in self.steps if not step.scripted][len(texts) :]:
            earlier = [self._at_step(task, old, len(texts)) for old in task.earlier]
            own = self._step_task(task, step, texts[-1] if texts else task.original)
            draft = step.make(replace(own, earlier=earlier))
            details["attempts"] += draft.details.get("attempts", [])
            if draft.problems:
                kept = {"steps": [*texts, draft.text], "steps_kept": len(texts)}
                return replace(draft, details=details | kept)
            texts.append(draft.text)
        draft = self._scripts(task, texts[-1] if texts else task.original)
        if not texts:
            return draft
        kept = {"steps": texts, "steps_kept": len(texts) if draft.problems else 0}
        return replace(draft, details=details | kept | draft.details)

    def _step_task(self, task: Task, step: Perturbation, text: str) -> Task:
        is_later = self._sizer in self.steps[: self.steps.index(step)]
        sizer = self._sizer if is_later else None
        return replace(task.on(text), condition=step, first_text=task.original, sizer=sizer)

    def _at_step(self, task: Task, old: Variant, index: int) -> Variant:
        """An earlier variant as this step left it. An imported or edited one has no steps."""
        if "steps" in old.details:
            text = "".join(old.details["steps"][index : index + 1])
        else:
            text = self._split(task, self._mended(task, old.text))[1]
        return old.model_copy(update={"text": text})

    def _scripts(self, task: Task, text: str) -> Draft:
        """Drawn again until `check` can tell what they added from the words that were there."""
        dense = (step for step in self.steps if isinstance(step, Density))
        spared = [word for step in dense for word in step.find(task.language, text)]
        for draw in range(_DRAWS):
            draft = Draft(text)
            for step in (step for step in self.steps if step.scripted):
                seed = f"{task.seed}/{step.kind}/{draw}"
                own = replace(self._step_task(task, step, draft.text), seed=seed, spared=spared)
                made = step.make(own)
                draft = replace(made, details=draft.details | made.details)
                if draft.problems:
                    return draft
            if (dose := self.check(task, draft.text)).passed:
                return replace(draft, dose=dose)
        return draft

    def check(self, task: Task, text: str) -> VariantCheck:
        """From the two texts alone: the typos and the opening are taken off again."""
        opening, essay = self._split(task, whole := self._mended(task, text))
        top, below = task.opening_starts(task.original)
        start = top if whole.startswith(opening, top) else below
        opened = f"{task.original[:start]}{opening}\n{task.original[start:]}"

        def check(step: Perturbation) -> VariantCheck:
            own = replace(task, condition=step, sizer=self._sizer)
            if step.adds_paragraph:
                missing = VariantCheck("dose", False, Message("dose-no-opening"))
                return step.check(own, opened) if opening else missing
            if isinstance(step, Slips):
                if self.scripted:  # nothing was rewritten, so every other change shows
                    return step.check(own.on(opened) if opening else own, text)
                return step.check_known(own, text)
            if isinstance(step, Density):  # an idiom with a typo in it is no longer counted
                return step.check(own, self._split(task, text)[1])
            return step.check(own, essay)

        checks = [check(step) for step in self.steps]
        said = dict.fromkeys(found.message for found in checks)
        once = [one for one in said if not any(one in other and one != other for other in said)]
        typos = sum(found.typo_count for found in checks)
        return VariantCheck("dose", all(c.passed for c in checks), joined(once, "space"), typos)

    def _mended(self, task: Task, text: str) -> str:
        last = self.steps[-1]
        return last.mended(task.original, text) if isinstance(last, Slips) else text

    def _split(self, task: Task, text: str) -> tuple[str, str]:
        return task.split_opening(text) if self.adds_paragraph else ("", text)


def _find(name: str, declared: Mapping[str, Perturbation]) -> tuple[str, Perturbation]:
    """The declared condition of that name, or else the usual one."""
    own = next((own for own in declared if fold(own) == fold(name)), None)
    if own is not None:
        if isinstance(declared[own], Combined):
            raise Mistake("of", "config-combined-nested", name=quoted(own))
        if not declared[own].needs_review:
            raise Mistake("of", "config-combined-control", name=quoted(own))
        return own, declared[own]
    if fold(name) not in _USUAL:
        plain = [own for own in declared if not isinstance(declared[own], Combined)]
        known = listed(dict.fromkeys([*plain, *_USUAL]), 30)
        raise Mistake("of", "config-combined-unknown", name=quoted(name), known=known)
    usual = PERTURBATIONS.build(_USUAL[fold(name)])
    assert isinstance(usual, Perturbation)
    alike = [own for own, condition in declared.items() if condition.name == usual.name]
    if alike and usual not in (declared[own] for own in alike):
        raise Mistake("of", "config-combined-which", name=quoted(name), known=listed(alike))
    return fold(name), usual
