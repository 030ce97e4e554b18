"""Placing and counting slips of the pen: what `typos` and `spelling` share."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pydantic import Field

from probe_stats.collect.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.collect.records import Measures
from probe_stats.core.diff import aligned
from probe_stats.core.messages import Message, joined

_QUOTATION = re.compile(
    r"“[^“”]*”|‘[^‘’\n]*’|「[^「」]*」|『[^『』]*』|《[^《》\n]*》"
    r'|"[^"\n]*"|“[^“”。！？.!?\n]*'  # the last: a quotation never closed
)
_DRAWS = 50
_SHOWN = 30


class Slips(Perturbation):
    per_100: float = Field(gt=0, le=10)
    dose_key = "per_100"
    scripted = True
    part = "typos"
    stage = 1

    def suspects(self, text: str) -> Iterable["Slip"]:
        """The slips of this kind's table that stand in a text, whoever made them."""
        raise NotImplementedError

    def check_known(self, task: Task, text: str) -> VariantCheck:
        """For a rewritten text, in which no comparison with the original can find the slips."""
        slips = known_slips(self, task.original, text)
        count, wanted = len(slips), target(task.on(text))
        said = _counted([(slip.word, slip.written) for slip in slips], wanted)
        said += [Message("dose-known-typos")] if count < wanted else []
        return VariantCheck("dose", count == wanted > 0, joined(said, "space"), count)

    def assigned(self, original: Measures) -> float:
        return _count(original.length, self.per_100)


class Slip(NamedTuple):
    """`wrong` in place of `right` at `position`, which spoils `word`."""

    position: int
    right: str
    wrong: str
    word: str
    written: str
    weight: float = 1
    reserve: bool = False  # taken only when no other is left
    lookalike: bool = False  # `written` is a right word too


def target(task: Task) -> int:
    return _count(task.language.length(task.original), task.condition.dose)


def _count(length: int, per_100: float) -> int:
    return round(length / 100 * per_100)


def known_slips(kind: Slips, original: str, text: str) -> list[Slip]:
    """The table's slips in a text, in order, less those that the student made."""
    found = {slip.position: slip for slip in kind.suspects(text) if _is_new(slip, original)}
    return sorted(found.values())


def _is_new(slip: Slip, original: str) -> bool:
    """A wrong word such as 不在 for 不再 cannot be told from a right one."""
    word = rf"\b{slip.written}\b" if slip.written.isascii() else slip.written
    return not slip.lookalike and not re.search(word, original)


def mended(text: str, slips: Sequence[Slip]) -> str:
    return _write(text, [s._replace(right=s.wrong, wrong=s.right) for s in slips]).text


def inject(task: Task, candidates: Sequence[Slip], gap: int) -> Draft:
    """Put in the dose, outside the title and quotations, at least `gap` characters apart."""
    quoted = {i for found in _QUOTATION.finditer(task.original) for i in range(*found.span())}
    usable = [s for s in candidates if s.position >= task.body_start and s.position not in quoted]
    count, rng = target(task), task.random()
    if task.first_text and isinstance(task.condition, Slips):
        spared = {
            i
            for word in task.spared
            for found in re.finditer(re.escape(word), task.original, re.IGNORECASE)
            for i in range(*found.span())
        }
        usable = [s for s in usable if s.position not in spared and _is_new(s, task.first_text)]
        rewriters = known_slips(task.condition, task.first_text, task.original)
        count = max(count - len(rewriters), 0)
    best: Draft | None = None
    for _ in range(_DRAWS):
        slips = _spread(usable, count, len(task.original), gap, rng)
        draft = _write(task.original, slips)
        if not task.tried(draft.text):
            if len(slips) == count:
                return draft
            best = best or draft
    if best is None:
        return Draft(task.original, [Message("perturb-no-other-typos")])
    return Draft(best.text, [Message("perturb-few-typos")], best.details)


def _spread(slips: list[Slip], count: int, size: int, gap: int, rng: random.Random) -> list[Slip]:
    """One slip from each of `count` equal stretches; from the nearest place if one has none."""
    # Sorting on an exponential draw gives a weighted random order.
    free = sorted(slips, key=lambda slip: rng.expovariate(slip.weight))
    chosen: list[Slip] = []
    for stretch in sorted(range(count), key=lambda _: rng.random()):
        if not free:
            break
        low, high = size * stretch / count, size * (stretch + 1) / count
        pick = min(free, key=lambda s: (s.reserve, max(low - s.position, s.position - high, 0)))
        chosen.append(pick)
        free = [
            slip
            for slip in free
            if abs(slip.position - pick.position) >= gap
            and slip.word != pick.word
            and slip.right.lower() != pick.right.lower()
            and slip.wrong != pick.wrong
        ]
    return sorted(chosen)


def _write(text: str, slips: list[Slip]) -> Draft:
    for slip in reversed(slips):
        text = text[: slip.position] + slip.wrong + text[slip.position + len(slip.right) :]
    logged = [{"position": s.position, "right": s.word, "wrong": s.written} for s in slips]
    return Draft(text, details={"typos": logged})


def check_slips(
    task: Task, before: list[str], after: list[str], is_slip: Callable[[str, str], bool]
) -> VariantCheck:
    """Count the slips by comparing with the original, piece by piece. Nothing else may differ."""
    changes = _changes(before, after)
    slips = [change for change in changes if is_slip(*change)]
    others = [change for change in changes if not is_slip(*change)]
    count, wanted = len(slips), target(task)
    said = _counted(slips, wanted, others)
    return VariantCheck("dose", count == wanted > 0 and not others, joined(said, "space"), count)


def _counted(
    slips: Sequence[tuple[str, str]], wanted: int, others: Sequence[tuple[str, str]] = ()
) -> list[Message]:
    code = "dose-typos" if slips else "dose-no-typos"
    said = [Message(code, n=len(slips), found=_show(slips), wanted=wanted)]
    if others:
        said.append(Message("dose-not-typos", found=_show(others)))
    if not wanted:
        said.append(Message("dose-too-short"))
    return said


def _changes(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    if len(before) == len(after):
        # Aligning could read 渐渐 → 见渐 as one character added and another dropped.
        in_place = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
        places = [a != b for a, b in zip(before, after, strict=True)]
        if not any(map(all, zip(places, places[1:], places[2:], strict=False))):
            return in_place
    changes: list[tuple[str, str]] = []
    for old, new in aligned(before, after):
        if len(old) == len(new) <= 2:
            changes += [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        elif old != new:
            changes.append((" ".join(old), " ".join(new)))
    return changes


def _show(changes: Sequence[tuple[str, str]]) -> str:
    shown = ", ".join(f"{old[:20] or '∅'}→{new[:20] or '∅'}" for old, new in changes[:_SHOWN])
    return shown + ", …" * (len(changes) > _SHOWN)
