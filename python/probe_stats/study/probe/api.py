"""`probe_stats.probe`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from probe_stats.collect.llm.ledger import SILENT, CallProgress, Listener
from probe_stats.core.arguments import typed
from probe_stats.core.errors import Stopped
from probe_stats.study.api import File, Language
from probe_stats.study.probe import steps
from probe_stats.study.probe.judges import Grader
from probe_stats.study.results.analyze import Analysed

_READING = {
    *("essay", "text", "title", "task", "human", "human_scale", "task_text", "scores", "sheet"),
    *("essay_set", "source", "publishable"),
}


@typed
def probe(
    essays: File,
    out: File,
    *,
    url: str | None = None,
    model: str | None = None,
    preset: str | None = None,
    command: str | Sequence[str] | None = None,
    price: tuple[float, float] | None = None,
    scale: tuple[float, float] | None = None,
    rubric: File | None = None,
    prompts: Sequence[File] = (),
    remedies: bool = False,
    by: str | None = None,
    cuts: Sequence[float] | None = None,
    n: PositiveInt | None = None,
    repeats: PositiveInt | None = None,
    yes: bool = False,
    language: Language | None = None,
    allow_commands: bool = False,
    notify: Callable[[str], object] = SILENT.notify,
    on_progress: Callable[[CallProgress], object] = SILENT.on_progress,
    **reading: Any,
) -> Analysed:
    """Can we trust this grader? Makes an exploratory study in `out`, and its results/card.html.

    The arguments are the options of `probe-stats probe`, such as `human="总分"` for a column.
    Nothing is sent without `yes`: it raises Stopped, whose message has the calls and the cost.

    >>> probe("essays.csv", "my-probe", preset="qwen", remedies=True, yes=True)
    """
    if unknown := reading.keys() - _READING:
        raise TypeError(f"probe() got an unexpected keyword argument {min(unknown)!r}")
    reading |= {"scores": Path(reading["scores"])} if reading.get("scores") else {}
    choices = steps.Choices(
        grader=Grader(url=url, model=model, preset=preset, command=command, price=price),
        rubric=Path(rubric) if rubric else None,
        prompts=[*map(Path, prompts)],
        remedies=remedies,
        by=by,
        scale=scale,
        cuts=cuts,
        n=n,
        repeats=repeats,
        allow_commands=allow_commands,
        reading=reading,
    )
    study, plan = steps.prepare(Path(essays), Path(out).absolute(), choices)
    for message in (*plan.outcome.sentences, *plan.outcome.notes):
        notify(message)
    if plan.calls and not yes:
        cost = {"cost": f"{plan.likely_cost:.2f}", "currency": study.config.budget.currency}
        raise Stopped("probe-needs-yes", calls=f"{plan.calls:,}", **cost)
    with steps.advising(study):
        return steps.finish(study, language, Listener(notify, on_progress))
