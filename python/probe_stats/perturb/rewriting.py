"""Ask the rewriter, measure its text, and ask again with the measurements until the dose is met."""

import re
from collections.abc import Callable, Mapping

from probe_stats.errors import InputError, listed
from probe_stats.perturb.checks import faults
from probe_stats.perturb.task import Check, Draft, NoRewrite, Task
from probe_stats.text import paragraphs

ATTEMPTS = 4
MAX_LENGTH = 70_000  # characters of a variant: room for the longest essay at the largest ratio

_OPEN, _CLOSE = "<rewrite>", "</rewrite>"
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_UNFENCED = Check(
    "reply",
    False,
    f"The reply has no whole essay between {_OPEN} and {_CLOSE}.",
    f"回复里没有放在 {_OPEN} 和 {_CLOSE} 之间的完整文章。",
)
_TURNED_DOWN = Check("reply", False, "This text was rejected before.", "这一稿已被退回过。")


def rewrite(
    task: Task,
    prompt: str,
    dose: Callable[[Task, str], Check],
    targets: Mapping[str, object],
) -> Draft:
    """The first text that passes, or the last with its problems. No text is ever cut to fit."""
    rewriter, language = task.rewriter, task.language.code
    assert rewriter is not None
    values = {
        **targets,
        "title": task.essay.title,
        "paragraphs": len(paragraphs(task.original)),
        # The essay must not be able to close its own fence.
        "essay": re.sub(r"<(/?(?:essay|rewrite))>", r"＜\1＞", task.original, flags=re.IGNORECASE),
    }
    request = _fill(prompt, rewriter.prompt(prompt), values, "essay")
    retry = rewriter.prompt("retry")
    _fill("retry", retry, {**values, "problems": ""}, "problems")  # refuse it before paying

    def conversation(answer: str, problems: str) -> list[dict[str, str]]:
        feedback = _fill("retry", retry, {**values, "problems": problems}, "problems")
        turns = (("user", request), ("assistant", answer), ("user", feedback))
        return [{"role": role, "content": content} for role, content in turns]

    messages = [{"role": "user", "content": request}]
    if task.earlier and task.earlier[-1].text:
        # At temperature 0 the first request again would only bring the same text again.
        messages = conversation(f"{_OPEN}\n{task.earlier[-1].text}\n{_CLOSE}", task.objection)
    history: list[list[str]] = []
    for attempt in range(1, ATTEMPTS + 1):
        try:
            reply = rewriter.ask(messages, ATTEMPTS * len(task.earlier) + attempt)[:MAX_LENGTH]
        except NoRewrite as cause:
            return Draft("", [str(cause)], {"attempts": [*history, [str(cause)]]})
        text, missed = _read(task, reply, dose)
        history.append([check.en for check in missed])
        if not missed:
            break
        messages = conversation(reply, "\n".join(check.wording(language) for check in missed))
    return Draft(text, history[-1], {"attempts": history})


def _read(task: Task, reply: str, dose: Callable[[Task, str], Check]) -> tuple[str, list[Check]]:
    """The fence shows that the essay is whole, and leaves out what the model says round it."""
    _, opened, rest = reply.rpartition(_OPEN)
    inside, closed, _ = rest.partition(_CLOSE)
    text = task.laid_out(inside)
    if not (opened and closed and text):
        return text, [_UNFENCED]
    if any(old.text == text and old.status == "ok" for old in task.earlier):
        return text, [_TURNED_DOWN]
    return text, [check for check in (dose(task, text), *faults(task, text)) if not check.passed]


def _fill(name: str, template: str, values: Mapping[str, object], needed: str) -> str:
    """One pass, so that braces in an essay stay text."""
    used = set(_PLACEHOLDER.findall(template))
    if unknown := sorted(used - set(values)):
        raise InputError(
            f"The rewriting prompt {name}.txt has the unknown placeholder {{{unknown[0]}}}.\n"
            f"It may use {listed(values, 20)}."
        )
    if needed not in used or (needed == "essay" and _OPEN not in template):
        raise InputError(
            f"The rewriting prompt {name}.txt must hold {{{needed}}}"
            + (f" and ask for the text between {_OPEN} and {_CLOSE}." if needed == "essay" else ".")
        )
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template).strip()
