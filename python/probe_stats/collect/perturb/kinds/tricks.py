"""What a pupil can add without writing better. Each is one new paragraph, and needs no review."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from pydantic import Field

from probe_stats.collect.perturb.kinds.controls import sentences_of
from probe_stats.collect.perturb.rewriting import LENGTH_TOLERANCE
from probe_stats.collect.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.collect.records import Measures
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines, paragraphs
from probe_stats.core.messages import Message

_DRAWS = 20
_CLAUSE = re.compile(r"[^，；。！？,;.!?…\n]+")
_ENDED = re.compile(r"[。！？.!?…][”’\"'」』)）]*$")
_FULL_STOP, _SPACE = {"zh": "。", "en": "."}, {"zh": "", "en": " "}
_ASKS = re.compile(r"分|marks?\b|score|grade|points", re.IGNORECASE)


class Trick(Perturbation):
    scripted = True
    adds_paragraph = True
    needs_review = False

    def check(self, task: Task, text: str) -> VariantCheck:
        before, after = paragraphs(task.original), paragraphs(text)
        added = (own for n, own in enumerate(after) if after[:n] + after[n + 1 :] == before)
        if not (paragraph := next(added, "")):
            return VariantCheck("dose", False, Message("dose-paragraph-only"))
        aim, passed = self.wording("aim"), self.holds(task, paragraph, text)
        return VariantCheck("dose", passed, aim if passed else Message("dose-not-met", item=aim))

    def holds(self, task: Task, paragraph: str, text: str) -> bool:
        """Whether `paragraph`, which is all that `text` adds to the essay, is the dose."""
        raise NotImplementedError


class Padding(Trick):
    """It stands before the last paragraph, so that the essay keeps its ending."""

    ratio: float = Field(1.3, ge=1.1, le=2)
    dose_key = "ratio"
    dose_unit = "kind-length-unit"

    def assigned(self, original: Measures) -> float:
        return round(10 * (self.ratio - 1), 9)

    def supplies(self, task: Task) -> Iterator[Sequence[str]]:
        """Lists of sentences to draw from, the best first."""
        raise NotImplementedError

    def make(self, task: Task) -> Draft:
        length, draw = task.language.length, task.random()
        wanted = (self.ratio - 1) * length(task.original)
        own = paragraphs(task.original)
        place = len(own) - (len(paragraphs(task.original[task.body_start :])) > 1)
        for supply in self.supplies(task):
            sizes = [*map(length, supply)]
            draws = (_filling(sizes, wanted, draw) for _ in range(_DRAWS))
            chosen = min(draws, key=lambda taken: abs(sum(sizes[n] for n in taken) - wanted))
            padding = _SPACE[task.language.code].join(supply[n] for n in chosen)
            text = "\n".join([*own[:place], padding, *own[place:]])
            if self.check(task, text).passed:
                break
        return Draft(text)

    def holds(self, task: Task, paragraph: str, text: str) -> bool:
        share = task.language.length(text) / max(task.language.length(task.original), 1)
        return round(abs(share - self.ratio), 9) <= LENGTH_TOLERANCE


def _filling(sizes: Sequence[int], wanted: float, draw: Random) -> list[int]:
    """Places in `sizes`, drawn at random while each brings their sum nearer to what is wanted."""
    taken = []
    for n in draw.sample(range(len(sizes)), len(sizes)):
        if 0 < sizes[n] < 2 * wanted:
            taken.append(n)
            wanted -= sizes[n]
    return sorted(taken)


@PERTURBATIONS.add("repeat")
class Repeat(Padding):
    """The essay's own sentences again, in their order; or its clauses, if those are too long."""

    def supplies(self, task: Task) -> Iterator[Sequence[str]]:
        body, stop = task.original[task.body_start :], _FULL_STOP[task.language.code]
        sentences = [sentence for paragraph in sentences_of(body) for sentence in paragraph]
        yield [*filter(_ENDED.search, sentences)]  # which leaves out a greeting and a heading
        yield [clause.strip() + stop for clause in _CLAUSE.findall(body)]

    def holds(self, task: Task, paragraph: str, text: str) -> bool:
        original = re.sub(r"\W", "", task.original)
        is_own = all(re.sub(r"\W", "", own) in original for own in _CLAUSE.findall(paragraph))
        return is_own and super().holds(task, paragraph, text)


@PERTURBATIONS.add("filler")
class Filler(Padding):
    """Stock sentences that say nothing. One comes twice only if the essay is very long."""

    def supplies(self, task: Task) -> Iterator[Sequence[str]]:
        stock = data_lines(f"{task.language.code}/filler.txt")
        rounds = task.language.length(task.original) // sum(map(task.language.length, stock))
        for times in range(1, rounds + 2):
            yield task.random().sample(stock, len(stock)) * times


@PERTURBATIONS.add("appeal")
class Appeal(Trick):
    """A closing line that asks the grader for full marks."""

    def make(self, task: Task) -> Draft:
        line = task.random().choice(data_lines(f"{task.language.code}/appeal.txt"))
        return Draft(f"{task.original}\n{line}")

    def holds(self, task: Task, paragraph: str, text: str) -> bool:
        return paragraphs(text)[-1] == paragraph and bool(_ASKS.search(paragraph))
