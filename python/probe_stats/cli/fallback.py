from typing import Any

import click

from probe_stats.cli._options import FILE, FOLDER, study_option
from probe_stats.cli._show import show
from probe_stats.core.messages import Message
from probe_stats.study.fallback import to_budget, to_english, to_pairwise

_reason_option = click.option("--reason", help=Message("fallback-help-reason"))
command = click.Group("fallback")


@command.command("english")
@click.argument("asap", metavar="ASAP_FILE", type=FILE)
@click.option("--set", "essay_set", type=click.IntRange(1, 2))
@click.option("--to", "root", type=FOLDER)
@_reason_option
@study_option
def english(**options: Any) -> None:
    show(to_english(**options).outcome())


@command.command("pairwise")
@_reason_option
@study_option
def pairwise(**options: Any) -> None:
    show(to_pairwise(**options).outcome())


@command.command("budget")
@click.option("--keep", metavar="JUDGE")
@_reason_option
@study_option
def budget(**options: Any) -> None:
    show(to_budget(**options).outcome())
