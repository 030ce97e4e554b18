"""Placing and counting slips of the pen: what `typos` and `spelling` share."""

import random
import re
from collections.abc import Iterable, Sequence
from itertools import chain, compress, starmap
from operator import ne
from typing import ClassVar, NamedTuple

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


class Slips(Perturbation):
    """A kind has a table of slips, and says how two texts are compared."""

    per_100: float = Field(gt=0, le=10)
    dose_key = "per_100"
    scripted = True
    part = "typos"
    stage = 1
    gap: ClassVar[int]  # the fewest characters from one slip to the next

    def candidates(self, text: str) -> Iterable[Slip]:
        """The slips that could be put into a text."""
        raise NotImplementedError

    def suspects(self, text: str) -> Iterable[Slip]:
        """The slips that stand in a text, whoever made them."""
        raise NotImplementedError

    def pieces(self, text: str) -> Sequence[str]:
        """A slip spoils one of these."""
        raise NotImplementedError

    def is_slip(self, right: str, wrong: str) -> bool:
        raise NotImplementedError

    def assigned(self, original: Measures) -> float:
        return _count(original.length, self.per_100)

    def make(self, task: Task) -> Draft:
        """Put in the dose, outside the title and quotations."""
        text, count = task.original, target(task)
        spans = [(0, task.body_start), *(found.span() for found in _QUOTATION.finditer(text))]
        spans += [
            m.span() for word in task.spared for m in re.finditer(re.escape(word), text, re.I)
        ]
        barred = set(chain.from_iterable(starmap(range, spans)))
        usable = [s for s in self.candidates(text) if s.weight and s.position not in barred]
        if task.first_text:
            usable = [slip for slip in usable if _is_new(slip, task.first_text)]
            count = max(count - len(self.known(task.first_text, text)), 0)  # the rewriter's count
        draft = self._draw(task, [slip for slip in usable if not slip.reserve], count)
        return self._draw(task, usable, count) if draft.problems else draft

    def _draw(self, task: Task, usable: list[Slip], count: int) -> Draft:
        best, rng = None, task.random()
        for _ in range(_DRAWS):
            slips = _spread(usable, count, len(task.original), self.gap, rng)
            draft = _write(task.original, slips)
            if not task.tried(draft.text):
                if len(slips) == count:
                    return draft
                best = best or draft
        if best is None:
            return Draft(task.original, [Message("perturb-no-other-typos")])
        return Draft(best.text, [Message("perturb-few-typos")], best.details)

    def check(self, task: Task, text: str) -> VariantCheck:
        """Count the slips by comparing with the original. Nothing else may differ."""
        changes = _changes(self.pieces(task.original), self.pieces(text))
        slips = [change for change in changes if self.is_slip(*change)]
        others = [change for change in changes if not self.is_slip(*change)]
        return _counted(slips, target(task), others)

    def check_known(self, task: Task, text: str) -> VariantCheck:
        """For a rewritten text, in which no comparison with the original can find the slips."""
        slips = [(slip.word, slip.written) for slip in self.known(task.original, text)]
        return _counted(slips, target(task.on(text)), if_too_few=[Message("dose-known-typos")])

    def known(self, original: str, text: str) -> list[Slip]:
        """The table's slips in a text, in order, less those that the student made."""
        found = {slip.position: slip for slip in self.suspects(text) if _is_new(slip, original)}
        return sorted(found.values())

    def mended(self, original: str, text: str) -> str:
        slips = self.known(original, text)
        return _write(text, [s._replace(right=s.wrong, wrong=s.right) for s in slips]).text


def target(task: Task) -> int:
    return _count(task.language.length(task.original), task.condition.dose)


def _count(length: int, per_100: float) -> int:
    return round(length / 100 * per_100)


def _is_new(slip: Slip, original: str) -> bool:
    """A wrong word such as 不在 for 不再 cannot be told from a right one."""
    is_own = slip.written in original
    if is_own and slip.written.isascii():
        is_own = bool(re.search(rf"\b{slip.written}\b", original))
    return not (slip.lookalike or is_own)


def _spread(slips: list[Slip], count: int, size: int, gap: int, rng: random.Random) -> list[Slip]:
    """One slip from each of `count` equal stretches; from the nearest place if one has none."""
    # Sorting on an exponential draw gives a weighted random order.
    order = sorted(slips, key=lambda slip: rng.expovariate(slip.weight))
    chosen: list[Slip] = []
    words, wrongs, rights, near = set[str](), set[str](), set[str](), set[int]()

    def is_free(slip: Slip) -> bool:
        is_alike = slip.word in words or slip.wrong in wrongs or slip.right.lower() in rights
        return not (is_alike or slip.position in near)

    for stretch in sorted(range(count), key=lambda _: rng.random()):
        low, high = size * stretch / count, size * (stretch + 1) / count
        inside = (slip for slip in order if low <= slip.position <= high and not slip.reserve)
        if not (pick := next(filter(is_free, inside), None)):
            if not (order := [*filter(is_free, order)]):
                break
            pick = min(
                order, key=lambda s: (s.reserve, max(low - s.position, s.position - high, 0))
            )
        chosen.append(pick)
        words.add(pick.word)
        wrongs.add(pick.wrong)
        rights.add(pick.right.lower())
        near.update(range(pick.position - gap + 1, pick.position + gap))
    return sorted(chosen)


def _write(text: str, slips: list[Slip]) -> Draft:
    for slip in reversed(slips):
        text = text[: slip.position] + slip.wrong + text[slip.position + len(slip.right) :]
    logged = [{"position": s.position, "right": s.word, "wrong": s.written} for s in slips]
    return Draft(text, details={"typos": logged})


def _counted(
    slips: Sequence[tuple[str, str]],
    wanted: int,
    others: Sequence[tuple[str, str]] = (),
    if_too_few: Sequence[Message] = (),
) -> VariantCheck:
    code = "dose-typos" if slips else "dose-no-typos"
    said = [Message(code, n=len(slips), found=_show(slips), wanted=wanted)]
    if others:
        said.append(Message("dose-not-typos", found=_show(others)))
    if not wanted:
        said.append(Message("dose-too-short"))
    said += if_too_few if len(slips) < wanted else []
    passed = len(slips) == wanted > 0 and not others
    return VariantCheck("dose", passed, joined(said, "space"), len(slips))


def _changes(before: Sequence[str], after: Sequence[str]) -> list[tuple[str, str]]:
    if len(before) == len(after):
        # Aligning could read 渐渐 → 见渐 as one character added and another dropped.
        places = list(compress(range(len(before)), map(ne, before, after)))
        if not any(third - first == 2 for first, third in zip(places, places[2:], strict=False)):
            return [(before[place], after[place]) for place in places]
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
