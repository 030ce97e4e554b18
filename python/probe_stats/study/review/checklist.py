"""The checklist that variants are reviewed against, read from the study's own copy."""

import re
from dataclasses import dataclass

from probe_stats.core.errors import InputError
from probe_stats.study.folder.study_folder import StudyFolder

_HEADING = re.compile(r"^## *(.+?) *[(（]([a-z][a-z-]*)[)）] *$", re.MULTILINE)


@dataclass(frozen=True)
class Criterion:
    key: str  # the same in every language
    label: str
    text: str


@dataclass(frozen=True)
class Checklist:
    guidance: str
    criteria: list[Criterion]


def load_checklist(study: StudyFolder, language: str) -> Checklist:
    name = f"checklist.{language}.md"
    text = study.prompt(name)
    opening, *parts = _HEADING.split(text)
    criteria = [
        Criterion(key, label, " ".join(body.split()))
        for label, key, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    if not 0 < len({criterion.key for criterion in criteria}) == f"\n{text}".count("\n##"):
        raise InputError("form-bad-checklist", name=name)
    return Checklist(" ".join(re.sub(r"(?m)^#.*", "", opening).split()), criteria)
