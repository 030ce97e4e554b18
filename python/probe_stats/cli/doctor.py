"""`probe-stats doctor`."""

import click

from probe_stats.core.doctor import BROKEN, diagnose
from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message, words
from probe_stats.core.messages.wrapping import display_width


@click.command("doctor")
def command() -> None:
    broken = False
    for finding in diagnose(_trial_fit):
        labels = (words(Message("doctor-word", word=w)) for w in (finding.part, finding.status))
        part, status = labels
        start = part + " " * (11 - display_width(part)) + status + " " * (9 - display_width(status))
        for line in filter(None, [*words(finding.found).split("\n"), words(finding.remedy)]):
            click.echo(f"{start} {line.strip()}")
            start = " " * 20
        broken |= finding.status == BROKEN
    if broken:
        click.get_current_context().exit(EngineError.exit_status)


def _trial_fit() -> str:
    import pandas as pd

    from probe_stats import fit

    scores = {"essay": range(5), "original": [3, 5, 4, 8, 7], "varied": [4, 5, 6, 9, 7]}
    effect = fit(pd.DataFrame(scores), wide=True).effects.iloc[0]
    return "" if effect["check"] == "agree" else effect["check_detail"] or effect["check"]
