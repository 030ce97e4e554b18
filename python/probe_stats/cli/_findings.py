"""What `analyze`, `run` and `demo` print about a study's findings."""

from typing import TYPE_CHECKING

import click

from probe_stats.cli._options import LANGUAGE, note, say
from probe_stats.core.errors import EXIT_DISAGREE
from probe_stats.core.messages import Message, current_language
from probe_stats.core.output.text import headings, interval, number, term, terminal_table
from probe_stats.effects.fit.tables import digits_for, effects_text, verdicts_text
from probe_stats.effects.pairwise.tables import pairwise_text
from probe_stats.study.folder.config import ORIGINAL
from probe_stats.study.folder.study_folder import base_condition

if TYPE_CHECKING:
    import pandas as pd

    from probe_stats.study.report.findings import Findings
    from probe_stats.study.results.analyze import Analysed

language_option = click.option("--language", type=LANGUAGE, help=Message("analyze-language"))


def print_findings(analysed: "Analysed") -> None:
    """The pool or the first judge in full, the others in brief, and where the rest is."""
    from probe_stats.study.report.teachers import teacher_sentences
    from probe_stats.study.report.words import Words

    found = analysed.findings
    effects, judges = found.tables["effects"], found.judges
    if found.pairwise:
        click.echo(pairwise_text(effects, found.tables["position"]))
    else:
        first = effects[effects["judge"] == judges[0]]
        click.echo(effects_text(first, ORIGINAL, found.freeze.human_sd))
        if len(judges) > 1:
            click.echo("\n" + _by_judge(effects, judges[1:], "analyze-judges-header"))
        if (verdicts := found.tables.get("hypotheses")) is not None:
            click.echo("\n" + verdicts_text(verdicts[verdicts["judge"] == judges[0]]))
        _print_questions(found)
    if found.rows("teacher_ratings"):
        click.echo("")
        for sentence in teacher_sentences(found, Words(found.config, current_language())):
            say(sentence, wrap="")
    click.echo("")
    print_warnings(found)
    say("analyze-wrote", folder=analysed.report.parent, report=analysed.report)


def print_summary(analysed: "Analysed") -> None:
    """Each change's gain, the warnings, and where the report is."""
    found = analysed.findings
    click.echo(
        _by_judge(found.tables["effects"], found.judges[:1], "analyze-summary-header") + "\n"
    )
    print_warnings(found)
    say("analyze-report", report=analysed.report)


def _print_questions(found: "Findings") -> None:
    """Only where to look, and which pooled effects hide something."""
    from probe_stats.effects.fit.cautions import judges_differ
    from probe_stats.effects.fit.design import POOLED
    from probe_stats.study.report.findings import QUESTIONS
    from probe_stats.study.report.questions import status_of

    apart = [
        row["condition"]
        for row in found.rows("effects")
        if row["judge"] == POOLED and row["condition"] in found.config.probes
        if judges_differ(row)
    ]
    sections = [
        Message(
            "report-name-own",
            label=Message(f"report-{name.replace('_', '-')}-title"),
            name=Message("report-term-status", word=status_of(rows)),
        )
        for name in QUESTIONS
        if (rows := found.rows(name))
    ]
    if apart or sections:
        click.echo("")
    if apart:
        say("analyze-judges-differ", conditions=apart, wrap="")
    if sections:
        say("analyze-questions", sections=sections, wrap="")


def _by_judge(effects: "pd.DataFrame", judges: list[str], header: str) -> str:
    digits = digits_for(effects)
    rows = []
    for judge in judges:
        for row in effects[effects["judge"] == judge].to_dict("records"):
            if base_condition(name := row["condition"]) == name:
                figures = [
                    str(row["n_essays"]),
                    number(row["estimate"], digits, sign=True),
                    interval(row["ci_low"], row["ci_high"], digits),
                ]
                rows.append([Message("fit-judge", judge=judge), name, *figures, term(row["check"])])
    return terminal_table(headings(header), rows, 2)


def print_warnings(found: "Findings") -> None:
    """On stdout, so that they stay with the figures."""
    from probe_stats.study.report.answer import warnings
    from probe_stats.study.report.words import Words

    for warning in warnings(found, Words(found.config, current_language())):
        say(warning, wrap="")


def exit_if_engines_disagree(found: "Findings") -> None:
    if found.disagree:
        note("analyze-disagree")
        click.get_current_context().exit(EXIT_DISAGREE)
