"""A perturbation of the user's own, which the rewriter makes from a prompt in the study."""

from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import PrivateAttr, field_validator

from probe_stats.collect.judges.prompts import PromptFile
from probe_stats.collect.perturb.rewriting import (
    LENGTH_TOLERANCE,
    PLACEHOLDERS,
    Rewritten,
    placeholders,
)
from probe_stats.collect.perturb.task import Rewriter, Task, VariantCheck
from probe_stats.collect.records import text_hash
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.settings import Mistake
from probe_stats.core.tables.files import OLD_OFFICE, decode, read_bytes

_MAX_BYTES = 100_000
_SHORTEST, _LONGEST = 0.2, 3  # as for the kind `length`
_WORD_FILES = (b"PK\x03\x04", OLD_OFFICE, b"{\\rtf")  # .docx, .doc, .rtf


@PERTURBATIONS.add("custom")
class Custom(Rewritten):
    prompt: PromptFile
    label: str | None = None
    aim: str | None = None
    length: list[float] = [1 - LENGTH_TOLERANCE, 1 + LENGTH_TOLERANCE]
    _text: str = PrivateAttr("")

    @field_validator("label", "aim")
    @classmethod
    def _one_line(cls, text: str) -> str | None:
        return " ".join(text.split()) or None

    @field_validator("length", mode="before")
    @classmethod
    def _a_range(cls, ends: Any) -> Any:
        is_pair = isinstance(ends, list) and [type(e) in (int, float) for e in ends] == [True] * 2
        if not (is_pair and _SHORTEST <= ends[0] < ends[1] <= _LONGEST):
            raise InputError("config-length-range", low=_SHORTEST, high=_LONGEST)
        return ends

    @property
    def files(self) -> tuple[str, ...]:
        return (self.prompt,)

    def read_files(self, root: Path) -> None:
        path, name = root / self.prompt, quoted(self.prompt, 80)
        try:
            is_file = path.is_file()
        except OSError:  # such as a name that is too long
            is_file = False
        if not is_file:
            raise Mistake("prompt", "config-prompt-missing", name=name)
        if not path.resolve().is_relative_to(root.resolve()):
            raise Mistake("prompt", "config-prompt-outside", given=name)
        data = read_bytes(path, _MAX_BYTES)
        if data.startswith(_WORD_FILES):
            raise Mistake("prompt", "config-prompt-word", name=name)
        text = decode(data, self.prompt).replace("\r\n", "\n")
        if not text.strip():
            raise Mistake("prompt", "config-prompt-empty", name=name)
        if unknown := sorted(placeholders(text) - set(PLACEHOLDERS)):
            given, allowed = f"{{{unknown[0]}}}", listed(f"{{{key}}}" for key in PLACEHOLDERS)
            raise Mistake("prompt", "config-prompt-unknown", name=name, given=given, known=allowed)
        if "essay" not in placeholders(text):
            raise Mistake("prompt", "config-prompt-no-essay", name=name)
        if "<rewrite>" not in text:
            raise Mistake("prompt", "config-prompt-no-fence", name=name)
        self._text = text

    @property
    def settings(self) -> dict[str, Any]:
        """A variant belongs to the prompt's words, and not to its file name or its label."""
        return {"kind": self.kind, "prompt_hash": text_hash(self._text), "length": self.length}

    @property
    def in_set_b(self) -> bool:
        return False  # there is no second prompt

    @property
    def length_ratio(self) -> float:
        low, high = self.length
        return 1 if low < 1 < high else (low + high) / 2

    @property
    def length_range(self) -> tuple[float, float]:
        return self.length[0], self.length[1]

    def wording(self, what: Literal["label", "aim"]) -> Message:
        own = (self.aim if what == "aim" else None) or self.label
        file = PurePosixPath(self.prompt).name
        return joined([own]) if own else Message(f"kind-custom-{what}", file=file)

    def template(self, rewriter: Rewriter) -> str:
        return self._text

    def check(self, task: Task, text: str) -> VariantCheck:
        """Only the reviewer can tell whether the text does what the prompt asks."""
        if text == task.original:
            return VariantCheck("dose", False, Message("dose-unchanged"))
        return super().check(task, text)
