import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from probe_stats.cli._options import FILE, json_option, say
from probe_stats.core.errors import EXIT_DISAGREE, Stopped
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import (
    headings,
    json_text,
    number,
    paragraph,
    printable,
    terminal_table,
)
from probe_stats.core.r.bridge import r_session

if TYPE_CHECKING:
    from probe_stats.study.bundle.verify import Verified

_SHOWN, _CORRECTIONS_SHOWN = 30, 12
# Corrected cells are shown in this order, and then the rest.
_HEADLINES = ("verdict", "direction", "estimate", "qwk", "ci_low|ci_high", "ci_(low|high)_sd")


@click.command("verify")
@click.argument("path", metavar="BUNDLE", type=click.Path(path_type=Path))
@click.option("--asap", type=FILE)
@json_option
def command(path: Path, asap: Path | None, output_format: str) -> None:
    r_session()  # R loads while Python does
    from probe_stats.study.bundle.verify import verify

    result = verify(path, asap)
    language = "en" if output_format == "json" else None
    # The later lines of an error are advice for the study's author.
    result.problems = [words(problem, language).partition("\n")[0] for problem in result.problems]
    result.not_corrected = words(result.not_corrected, language).partition("\n")[0]
    verified = not result.problems and not result.disagree
    if output_format == "json":
        click.echo(json_text({"verified": verified, **asdict(result)}))
    else:
        _show(result)
    if not verified:
        click.get_current_context().exit(Stopped.exit_status if result.problems else EXIT_DISAGREE)


def _show(result: "Verified") -> None:
    if result.sha256:
        click.echo(f"SHA-256: {result.sha256}")
    counts = {name: f"{getattr(result, name):,}" for name in ("files", "replies", "figures")}
    say("verify-checked", **counts)
    if result.replies_withheld:
        say("verify-withheld", n=f"{result.replies_withheld:,}", wrap="")
    if result.coded:
        say("verify-coded", wrap="")
    for gate in result.gate:
        place = {"judge": printable(gate.judge), "attempt": gate.attempt}
        if gate.state == "ok":
            say("verify-gate-ok", **place, qwk=number(gate.recomputed_qwk, 3), wrap="  ")
        elif gate.state == "not checked":
            say("verify-gate-not-checked", **place, reason=gate.reason, wrap="  ")
    if result.simulated:
        say("report-warning-simulated", judges=result.simulated, wrap="")
    if result.not_corrected:
        say("verify-not-corrected", cause=result.not_corrected, wrap="")
    if result.corrections:
        _show_corrections(result)
    for problem in result.problems[:_SHOWN]:
        click.echo(paragraph(f"  {problem}", "    "))
    if unshown := result.problems[_SHOWN:]:
        say("verify-more", n=len(unshown))
    if result.problems:
        say("verify-failed", n=len(result.problems))
    elif result.disagree:
        say("verify-disagree")
    else:
        passed = Message("verify-passed-corrected" if result.corrections else "verify-passed")
        whole = all(gate.state == "ok" for gate in result.gate)
        say(passed if whole else Message("verify-passed-but-gate", passed=passed), wrap="")


def _show_corrections(result: "Verified") -> None:
    def short(cell: str) -> str:
        try:
            return f"{float(cell):.3g}"
        except ValueError:
            return cell or "–"

    def rank(column: str) -> list[bool]:
        return [not re.fullmatch(pattern, column) for pattern in _HEADLINES]

    cells = sorted(result.corrections, key=lambda cell: rank(cell.column))
    say("verify-corrected", n=len(cells), wrap="")
    for name in dict.fromkeys(name for cell in cells for name in cell.reasons):
        click.echo(paragraph(f"- {words(Message(f'correction-{name}'))}", "  "))
    rows = [
        [f"{c.table}: {c.row}", c.column, short(c.published), short(c.corrected)] for c in cells
    ]
    click.echo(terminal_table(headings("verify-corrections-header"), rows[:_CORRECTIONS_SHOWN], 2))
    if unshown := rows[_CORRECTIONS_SHOWN:]:
        say("verify-more", n=len(unshown))
