"""[conditions] and [text]: what is done to the essays, and how they are measured."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import field_validator

from probe_stats.core.messages import Message
from probe_stats.core.settings import Settings

if TYPE_CHECKING:
    from probe_stats.study.folder.records import Essay, Measures


class Condition(Settings):
    """What a kind of perturbation declares. Its own keys, with their limits, are its fields."""

    kind: str

    dose_key: ClassVar[str | None] = None  # the field that sets the dose
    dose_unit: ClassVar[str] = ""  # the message that names the unit of `assigned`, if there is one
    languages: ClassVar[tuple[str, ...]] = ("zh", "en")
    scripted: ClassVar[bool] = False  # or else made by the rewriter
    part: ClassVar[str] = ""  # the key of [hypotheses] that it can stand for, besides its name
    adds_paragraph: ClassVar[bool] = False
    # A control tests the judge: it has no review, no teacher and no place in Holm's family.
    is_control: ClassVar[bool] = False

    @property
    def part_size(self) -> int | None:
        """How many of the sample's essays get it, if not all."""
        return None

    def suits(self, essay: "Essay") -> bool:
        """Whether this essay can be one of that part."""
        return True

    def link(self, declared: Mapping[str, "Condition"]) -> None:
        """Find the study's other conditions that it names. May raise a Mistake."""

    def read_files(self, root: Path) -> None:
        """Read its `files`, once, when the study is opened. May raise a Mistake."""

    @property
    def files(self) -> tuple[str, ...]:
        """The study's files that it names. They are registered and bundled."""
        return ()

    @property
    def steps(self) -> Sequence["Condition"]:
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

    def assigned(self, original: "Measures") -> float:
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


class TextSettings(Settings):
    idiom_lexicon: str | None = None  # a file, relative to the study folder

    @field_validator("idiom_lexicon")
    @classmethod
    def _on_any_system(cls, name: str | None) -> str | None:
        return name and name.replace("\\", "/")
