"""What a kind of perturbation is, what it is given, and what it gives back."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

from probe_stats.collect.records import Essay, Measures, Variant
from probe_stats.collect.text import Language
from probe_stats.collect.text.front import front_length
from probe_stats.collect.text.layout import tidy_text
from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import Message
from probe_stats.core.settings import Settings

ECHO = 0.25  # the share of a sentence's phrases that shows it in another text
_START = 40  # phrases, in which a text's start is known again


@dataclass(frozen=True)
class VariantCheck:
    """One automatic check of a variant. One that has not passed asks for attention."""

    key: str
    passed: bool
    message: str
    typo_count: int = 0  # found by the dose check of the kinds that put typos in


@dataclass(frozen=True)
class Draft:
    """A text, with what its maker knows to be wrong with it and how it was made."""

    text: str
    problems: Sequence[str] = ()
    details: dict[str, Any] = field(default_factory=dict)
    dose: VariantCheck | None = None  # the condition's check of this text, if its maker has run it


class NoRewrite(ProbeStatsError):
    """The provider's answer is final and holds no whole text, so feedback cannot help."""


@dataclass(frozen=True)
class Rewriter:
    """A prompt by its name, and a model's reply to a conversation at the given attempt."""

    prompt: Callable[[str], str]
    ask: Callable[[list[dict[str, str]], int], str]


@dataclass(frozen=True)
class Task:
    essay: Essay
    condition: "Perturbation"
    language: Language
    seed: str = ""
    earlier: Sequence[Variant] = ()  # attempts that failed or were rejected
    objection: str = ""  # what was wrong with the last of them
    rewriter: Rewriter | None = None
    others: Sequence[Essay] = ()  # the study's essays
    name: str = ""  # of the condition in the study, such as `expand@B`
    # For a step of a combined condition, whose `essay` is the text of the step before:
    first_text: str = ""  # the student's own
    sizer: "Perturbation | None" = None  # the earlier step whose length it must keep to
    spared: Sequence[str] = ()  # words that must get no typo

    @property
    def key(self) -> tuple[str, str]:
        return self.essay.essay, self.name

    @property
    def original(self) -> str:
        return self.essay.text

    @property
    def basis(self) -> str:
        """The text that a dose is a multiple of."""
        return self.first_text or self.original

    def on(self, text: str) -> "Task":
        """The same task, with this text as the original."""
        return replace(self, essay=self.essay.model_copy(update={"text": text}))

    @property
    def body_start(self) -> int:
        """Where the essay proper starts: after its title, if the text repeats that."""
        first, newline, _ = self.original.partition("\n")
        return len(first) + 1 if newline and first.strip() == self.essay.title.strip() else 0

    def laid_out(self, text: str) -> str:
        """A text in the form of the original, so that layout and a title are no part of a dose."""
        text = tidy_text(text)
        first, _, rest = text.partition("\n")
        titled = rest and first.strip(" #*《》") == self.essay.title
        return self.original[: self.body_start] + (rest if titled else text)

    def opening_starts(self, text: str) -> tuple[int, int]:
        """Where a stock opening may stand: under the title, or under an epigraph or a greeting."""
        return self.body_start, max(self.body_start, front_length(text, self.essay.title))

    def split_opening(self, text: str) -> tuple[str, str]:
        """A first paragraph that is not the original's own, if there is one, and all the rest."""
        phrases = self.language.phrases
        topic = set(phrases(self.essay.title))
        places = zip(self.opening_starts(text), self.opening_starts(self.original), strict=True)
        for start, own_start in places:
            first, _, rest = text[start:].partition("\n")
            known = set(phrases(self.original[own_start:])[: 3 * _START])
            ours = [phrase for phrase in phrases(first) if phrase not in topic][:_START]
            if rest and sum(phrase in known for phrase in ours) < len(ours) * ECHO:
                return first, text[:start] + rest
        return "", text

    def tried(self, text: str) -> bool:
        return any(variant.text == text for variant in self.earlier)

    def random(self) -> random.Random:
        return random.Random(self.seed)


class Perturbation(Settings):
    """A table of [conditions]. A kind adds its own keys as fields, and has `make` and `check`."""

    kind: str

    dose_key: ClassVar[str | None] = None  # the field that sets the dose
    dose_unit: ClassVar[str] = ""  # the message that names the unit of `assigned`, if there is one
    languages: ClassVar[tuple[str, ...]] = ("zh", "en")
    scripted: ClassVar[bool] = False  # or else made by the rewriter
    part: ClassVar[str] = ""  # the key of [hypotheses] that it can stand for, besides its name
    adds_paragraph: ClassVar[bool] = False
    needs_review: ClassVar[bool] = True  # if not, its dose check leaves nothing to decide
    # A control tests the judge: it has no teacher and no place in Holm's family.
    is_control: ClassVar[bool] = False
    stage: ClassVar[int] = 0  # its place among the rewriter's steps, or the scripts', if combined

    @property
    def part_size(self) -> int | None:
        """How many of the sample's essays get it, if not all."""
        return None

    def suits(self, essay: Essay) -> bool:
        """Whether this essay can be one of that part."""
        return True

    def link(self, declared: Mapping[str, "Perturbation"]) -> None:
        """Find the study's other conditions that it names. May raise a Mistake."""

    def read_files(self, root: Path) -> None:
        """Read its `files`, once, when the study is opened. May raise a Mistake."""

    @property
    def files(self) -> tuple[str, ...]:
        """The study's files that it names. They are registered and bundled."""
        return ()

    @property
    def steps(self) -> Sequence["Perturbation"]:
        """What is done to the essay, in order."""
        return [self]

    @property
    def in_set_b(self) -> bool:
        """Whether prompt set B makes it a second time."""
        return not self.scripted

    @property
    def settings(self) -> dict[str, Any]:
        """The keys that are set, as each variant records them."""
        return self.model_dump(exclude_none=True)

    @property
    def dose(self) -> float:
        return getattr(self, self.dose_key) if self.dose_key else 1

    def assigned(self, original: Measures) -> float:
        """How many of `dose_unit` an essay's variant is meant to have more than its original."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """The name of its wording, and of its rewriting prompt."""
        return self.kind

    @property
    def length_ratio(self) -> float:
        """The length that the rewriter is asked for, as a share of the original's."""
        return 1

    def wording(self, what: Literal["label", "aim"]) -> Message:
        """Its name in the report, or what a reviewer is told that it should do."""
        shares = {"change": f"{100 * abs(self.dose - 1):.4g}", "percent": f"{100 * self.dose:g}"}
        return Message(f"kind-{self.name}-{what}", dose=f"{self.dose:g}", **shares)

    @property
    def length_range(self) -> tuple[float, float] | None:
        """The lengths that meet the dose, as shares of the original's, if it fixes them."""
        return None

    @property
    def resizes(self) -> bool:
        low, high = self.length_range or (1, 1)
        return not low <= 1 <= high

    def template(self, rewriter: Rewriter) -> str:
        """The rewriter's prompt, with its placeholders."""
        return rewriter.prompt(self.name)

    def make(self, task: Task) -> Draft:
        """A variant's text. A kind that needs the rewriter finds it in the task."""
        raise NotImplementedError

    def check(self, task: Task, text: str) -> VariantCheck:
        """Whether a text meets the dose, whoever wrote it."""
        raise NotImplementedError
