"""Ask the rewriter, measure its text, and ask again with the measurements until the dose is met."""

import math
import re
from collections.abc import Mapping

from probe_stats.collect.perturb.checks import faults
from probe_stats.collect.perturb.task import Draft, NoRewrite, Perturbation, Task, VariantCheck
from probe_stats.collect.text import paragraphs
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined, to_stored, words

ATTEMPTS = 4
LENGTH_TOLERANCE = 0.05
MAX_LENGTH = 70_000  # characters of a variant: room for the longest essay at the largest ratio

# What every prompt may use.
PLACEHOLDERS = (
    *("essay", "title", "paragraphs"),
    *("length", "target_length", "min_length", "max_length"),
)

OPEN, _CLOSE = "<rewrite>", "</rewrite>"
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")


class Rewritten(Perturbation):
    """A kind that the rewriter makes from the prompt of its name, at its `length_ratio`."""

    @property
    def length_range(self) -> tuple[float, float]:
        return self.length_ratio - LENGTH_TOLERANCE, self.length_ratio + LENGTH_TOLERANCE

    def make(self, task: Task) -> Draft:
        return rewrite(task)

    def check(self, task: Task, text: str) -> VariantCheck:
        target, length = _targets(task), task.language.length(text)
        before, low, high = target["length"], target["min_length"], target["max_length"]
        share, unit = f"{length / max(before, 1):.0%}", Message(f"dose-unit-{task.language.code}")
        figures = {"before": before, "after": length, "low": low, "high": high, "share": share}
        said = Message("dose-length", unit=unit, **figures)
        return VariantCheck("dose", low <= length <= high, said)


def _targets(task: Task) -> dict[str, int]:
    """The lengths that a prompt can name."""
    sizer, basis = task.sizer or task.condition, task.language.length(task.basis)
    ratio = sizer.length_ratio
    low, high = sizer.length_range or (ratio - LENGTH_TOLERANCE, ratio + LENGTH_TOLERANCE)
    return {
        "length": task.language.length(task.original),
        "target_length": round(basis * ratio),
        # Rounding first keeps 1.35 × 100 from falling just short of 135.
        "min_length": math.ceil(round(basis * low, 6)),
        "max_length": math.floor(round(basis * high, 6)),
    }


def rewrite(task: Task, **targets: object) -> Draft:
    """The first text that passes, or the last with its problems. No text is ever cut to fit."""
    rewriter, language, prompt = task.rewriter, task.language.code, task.condition.name
    assert rewriter is not None
    values = {
        **_targets(task),
        **targets,
        "title": task.essay.title,
        "paragraphs": len(paragraphs(task.original)),
        # The essay must not be able to close its own fence.
        "essay": re.sub(r"<(/?(?:essay|rewrite))>", r"＜\1＞", task.original, flags=re.IGNORECASE),
    }
    request = _fill(prompt, task.condition.template(rewriter), values, "essay")
    retry = rewriter.prompt("retry")
    _fill("retry", retry, {**values, "problems": ""}, "problems")  # refuse it before paying

    def conversation(answer: str, problems: str) -> list[dict[str, str]]:
        feedback = _fill("retry", retry, {**values, "problems": problems}, "problems")
        turns = (("user", request), ("assistant", answer), ("user", feedback))
        return [{"role": role, "content": content} for role, content in turns]

    messages = [{"role": "user", "content": request}]
    if task.earlier and task.earlier[-1].text:
        # At temperature 0 the first request again would only bring the same text again.
        messages = conversation(f"{OPEN}\n{task.earlier[-1].text}\n{_CLOSE}", task.objection)
    history: list[list[str]] = []
    for attempt in range(1, ATTEMPTS + 1):
        try:
            reply = rewriter.ask(messages, ATTEMPTS * len(task.earlier) + attempt)[:MAX_LENGTH]
        except NoRewrite as cause:
            return Draft("", [cause.message], {"attempts": to_stored([*history, [cause.message]])})
        text, missed = _read(task, reply)
        history.append(missed)
        if not missed:
            break
        messages = conversation(reply, words(joined(missed, "line"), language))
    return Draft(text, history[-1], {"attempts": to_stored(history)})


def _read(task: Task, reply: str) -> tuple[str, list[str]]:
    """The fence shows that the essay is whole, and leaves out what the model says round it."""
    _, opened, rest = reply.rpartition(OPEN)
    inside, closed, _ = rest.partition(_CLOSE)
    text = task.laid_out(inside)
    if not (opened and closed and text):
        return text, [Message("dose-unfenced")]
    if any(old.text == text and old.status == "ok" for old in task.earlier):
        return text, [Message("dose-rejected-before")]
    checks = (task.condition.check(task, text), *faults(task, text))
    return text, [check.message for check in checks if not check.passed]


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def _fill(name: str, template: str, values: Mapping[str, object], needed: str) -> str:
    """One pass, so that braces in an essay stay text."""
    used = placeholders(template)
    if unknown := sorted(used - set(values)):
        given, allowed = f"{{{unknown[0]}}}", listed(values, 20)
        raise InputError("prompt-rewriting-unknown", name=name, given=given, allowed=allowed)
    if needed not in used:
        raise InputError("prompt-rewriting-needs", name=name, needed=f"{{{needed}}}")
    if needed == "essay" and OPEN not in template:
        raise InputError("prompt-rewriting-fence", name=name)
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template).strip()
