"""The message that a judge is sent: one template, a rubric, and the texts fenced as data."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator

from probe_stats.collect.llm.providers import Turn
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.settings import Scale

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_BAND = re.compile(r"\{\{\s*(\d{1,3})%?\s*[-–]\s*(\d{1,3})%\s*\}\}")
_REASON = re.compile(r'"reason": "<[^<>\n]*>", ')
_ESSAYS = {"scoring": ("essay",), "pairwise": ("essay_a", "essay_b")}
_TAGS = {"essay": "essay-text", "essay_a": "essay-A", "essay_b": "essay-B"}


def _among_the_prompts(name: str) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.parts[:1] != ("prompts",) or ".." in path.parts or not name.isprintable():
        raise InputError("config-prompt-outside", given=quoted(name, 80))
    return str(path)


PromptFile = Annotated[str, AfterValidator(_among_the_prompts)]  # a path from the study's folder


@dataclass(frozen=True)
class Prompt:
    template: str
    rubric: str
    scale: Scale

    @property
    def bounds(self) -> dict[str, str]:
        return {"min": f"{self.scale.min:g}", "max": f"{self.scale.max:g}"}

    @property
    def rubric_in_points(self) -> str:
        """As judges and teachers read it. Given a band in percent, a judge answers in percent."""
        return _filled(_bands_filled(self.rubric, self.scale), self.bounds)

    def without_reason(self) -> "Prompt":
        return replace(self, template=_REASON.sub("", self.template))

    def messages(self, task: str, title: str, *texts: str) -> list[Turn]:
        """One text to score, or two to compare. Nothing else about an essay can get in."""
        names = _ESSAYS["pairwise" if len(texts) == 2 else "scoring"]
        data = {"task": task, "title": title, **dict(zip(names, texts, strict=True))}
        values = {**self.bounds, "rubric": self.rubric_in_points}
        everything = "\n".join(data.values()).lower()
        for name, text in data.items():
            tag = _TAGS.get(name, name)
            while f"</{tag.lower()}>" in everything:  # so that no text can close its own fence
                tag += "x"
            values[name] = f"<{tag}>\n{text}\n</{tag}>" if text else ""
        return [{"role": "user", "content": _filled(self.template, values)}]


def load_prompt(
    read: Callable[[str], str],
    kind: str,
    rubric: str,
    scale: Scale,
    own_template: str | None = None,
    own_rubric: str | None = None,
    any_rubric: bool = False,
) -> Prompt:
    """`read` gives the text of a file under prompts/. A judge's own files replace the study's.

    Its own template may spell out the rubric and the scale, unless it must take `any_rubric`.
    """
    needed = ["rubric", *_ESSAYS[kind], *(["min", "max"] if kind == "scoring" else [])]
    if own_template and not (own_rubric or any_rubric):
        needed = [*_ESSAYS[kind]]
    name = (own_template or f"{kind}/template.txt").removeprefix("prompts/")
    template = _checked(read, name, needed, ["rubric", "task", "title", "min", "max"])
    if "json" not in template.lower():
        raise InputError("prompt-json", name=name)
    name = (own_rubric or f"scoring/{rubric}.txt").removeprefix("prompts/")
    return Prompt(template, _checked(read, name, [], ["min", "max"]), scale)


def _checked(read: Callable[[str], str], name: str, needed: list[str], optional: list[str]) -> str:
    text = read(name).strip()
    used, allowed = _PLACEHOLDER.findall(text), list(dict.fromkeys(needed + optional))
    if not text:
        raise InputError("prompt-empty", name=name)
    if unknown := [word for word in used if word not in allowed]:
        raise InputError(
            "prompt-unknown", name=name, given=quoted(unknown[0]), allowed=listed(allowed)
        )
    for band in _BAND.finditer(text):
        if needed or not int(band[1]) < int(band[2]) <= 100:
            raise InputError("prompt-band", name=name, given=quoted(band[0]))
    if absent := [word for word in needed if word not in used]:
        raise InputError("prompt-needs", name=name, needed="{{" + absent[0] + "}}")
    return text


def _bands_filled(rubric: str, scale: Scale) -> str:
    """In whole points; or by their exact limits, on a scale too short to give each band one."""
    exact, whole = {}, {}
    for band in _BAND.finditer(rubric):
        low, high = (round(scale.min + scale.width * int(p) / 100, 6) for p in band.groups())
        exact[band[0]] = low, high
        whole[band[0]] = math.ceil(low), high if high == scale.max else math.ceil(high) - 1
    limits = whole if all(low <= high for low, high in whole.values()) else exact
    return _BAND.sub(
        lambda band: "–".join(dict.fromkeys(f"{end:g}" for end in limits[band[0]])), rubric
    )


def _filled(text: str, values: dict[str, str]) -> str:
    """In one pass, so that braces inside an essay stay text. An empty value takes its line away."""
    lines = (
        line
        for line in text.split("\n")
        if not (alone := _PLACEHOLDER.fullmatch(line)) or values[alone[1]]
    )
    return _PLACEHOLDER.sub(lambda match: values[match[1]], "\n".join(lines))
