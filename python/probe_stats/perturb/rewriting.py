"""Ask the rewriter, measure its text, and ask again with the measurements until the dose is met."""

import re
from collections.abc import Callable, Mapping

from probe_stats.errors import InputError, listed
from probe_stats.perturb.checks import faults
from probe_stats.perturb.task import Check, Draft, Reply, Task
from probe_stats.text import paragraphs, tidy

ATTEMPTS = 4
MAX_LENGTH = 50_000  # characters of a variant

_OPEN, _CLOSE = "<rewrite>", "</rewrite>"
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_UNFENCED = Check(
    "reply",
    False,
    f"The reply has no whole essay between {_OPEN} and {_CLOSE}.",
    f"回复里没有放在 {_OPEN} 和 {_CLOSE} 之间的完整文章。",
)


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
    if task.earlier and task.objection:
        # At temperature 0 the first request again would only bring the same text again.
        messages = conversation(f"{_OPEN}\n{task.earlier[-1]}\n{_CLOSE}", task.objection)
    history: list[list[str]] = []
    for attempt in range(1, ATTEMPTS + 1):
        reply = rewriter.ask(messages, attempt)
        if reply.fault and not reply.text:  # nothing came back that feedback could mend
            return Draft("", [reply.fault], {"attempts": [*history, [reply.fault]]})
        text, missed = _read(task, reply, dose)
        history.append([check.en for check in missed])
        if not missed:
            break
        feedback = "\n".join(check.wording(language) for check in missed)
        messages = conversation(reply.text[:MAX_LENGTH].strip() or "…", feedback)
    return Draft(text, history[-1], {"attempts": history})


def _read(task: Task, reply: Reply, dose: Callable[[Task, str], Check]) -> tuple[str, list[Check]]:
    """The fence shows that the essay is whole, and leaves out what the model says round it."""
    inside, closed, _ = reply.text.rpartition(_OPEN)[2].partition(_CLOSE)
    text = tidy(inside[:MAX_LENGTH], like=task.original)
    if reply.fault:
        return text, [Check("reply", False, reply.fault, "回复不完整。")]
    if _OPEN not in reply.text or not closed or not text.strip() or len(inside) > MAX_LENGTH:
        return text, [_UNFENCED]
    first, _, rest = text.partition("\n")
    if not task.body_start and rest and first.strip(" 　#*《》") == task.essay.title:
        text = tidy(rest, like=task.original)  # judges are given the title apart
    missed = [check for check in (dose(task, text), *faults(task, text)) if not check.passed]
    if not missed and text in task.earlier:
        missed = [Check("reply", False, "This text was turned down before.", "这一稿已被退回过。")]
    return text, missed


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
