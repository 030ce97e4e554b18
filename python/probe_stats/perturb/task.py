"""What a perturbation is given, and what it gives back."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from probe_stats.study.config.conditions import Condition
from probe_stats.study.records import Essay
from probe_stats.text import Language


@dataclass(frozen=True)
class Check:
    """One automatic check of a variant. One that has not passed asks for attention."""

    key: str
    passed: bool
    en: str
    zh: str
    typo_count: int = 0  # found by the dose check of the kinds that put typos in

    def wording(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


@dataclass(frozen=True)
class Draft:
    """A text, with what its maker knows to be wrong with it and how it was made."""

    text: str
    problems: Sequence[str] = ()
    details: dict[str, Any] = field(default_factory=dict)


class Reply(NamedTuple):
    text: str
    fault: str | None = None  # why the provider's answer cannot be used


@dataclass(frozen=True)
class Rewriter:
    """A prompt by its name, and a model's reply to a conversation at the given attempt."""

    prompt: Callable[[str], str]
    ask: Callable[[list[dict[str, str]], int], Reply]


@dataclass(frozen=True)
class Task:
    essay: Essay
    condition: Condition
    language: Language
    seed: str = ""
    earlier: tuple[str, ...] = ()  # texts that failed or were rejected
    objection: str = ""  # what the reviewer said of the last of them
    rewriter: Rewriter | None = None

    @property
    def original(self) -> str:
        return self.essay.text

    @property
    def body_start(self) -> int:
        """Where the essay proper starts: after its title, if the text repeats that."""
        first, newline, _ = self.original.partition("\n")
        return len(first) + 1 if newline and first.strip() == self.essay.title.strip() else 0

    def random(self) -> random.Random:
        return random.Random(self.seed)
