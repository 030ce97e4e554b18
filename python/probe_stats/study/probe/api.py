"""`probe_stats.probe`."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from probe_stats.collect.llm.ledger import SILENT, CallProgress, Listener
from probe_stats.core.arguments import typed
from probe_stats.core.errors import Stopped
from probe_stats.study.api import File, Language, Study
from probe_stats.study.probe import steps
from probe_stats.study.probe.judges import Grader
from probe_stats.study.results.analyze import Analysed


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

    The arguments are the options of `probe-stats probe`, and those of `Study.import_corpus`.
    Nothing is sent without `yes`: it raises Stopped, whose message has the calls and the cost.

    >>> probe("essays.csv", "my-probe", preset="qwen", remedies=True, yes=True)
    """
    grader, files = Grader(url, model, preset, command, price), [*map(Path, prompts)]
    inspect.signature(Study.import_corpus).bind(None, essays, **reading)  # refuses a misspelt name
    reading |= {"scores": Path(reading["scores"])} if reading.get("scores") else {}
    choices = steps.Choices(
        grader,
        Path(rubric) if rubric else None,
        files,
        remedies,
        by,
        scale,
        cuts,
        n,
        repeats,
        allow_commands,
        reading,
    )
    study, plan = steps.prepare(Path(essays), Path(out).absolute(), choices)
    for message in (*plan.outcome.sentences, *plan.outcome.notes):
        notify(message)
    if plan.calls and not yes:
        cost = {"cost": f"{plan.likely_cost:.2f}", "currency": study.config.budget.currency}
        raise Stopped("probe-needs-yes", calls=f"{plan.calls:,}", **cost)
    with steps.advising(study):
        return steps.finish(study, language, Listener(notify, on_progress))
