from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, LANGUAGE, json_option, note, note_each, say, study_option
from probe_stats.cli._variants import form_format_option, names_in
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import headings, json_text, terminal_table
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.revisions import check_one_latest
from probe_stats.study.review.export import awaiting_review, export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.review.rates import FailureRate, failure_rates

command = click.Group("review")


@command.command("export")
@form_format_option
@click.option("--out", type=FILE)
@click.option("--conditions", metavar="A,B")
@click.option("--all", "decided_too", is_flag=True)
@click.option("--spot-check", type=click.IntRange(1), metavar="N")
@click.option("--language", type=LANGUAGE)
@study_option
def export(study: StudyFolder, conditions: str | None, **options: Any) -> None:
    result = export_review(study, conditions=names_in(conditions), **options)
    if result.path is None:
        say("review-none-approved" if options["spot_check"] else "review-none-waiting")
        return
    say("review-exported", n=f"{len(result.variants):,}", path=result.path)
    note("review-return-workbook" if result.path.suffix == ".xlsx" else "review-return-page")


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--reviewer", metavar="NAME")
@click.option("--model-labelled", is_flag=True)
@click.option("--as-latest", is_flag=True)
@study_option
def import_(files: tuple[Path, ...], study: StudyFolder, **options: Any) -> None:
    check_one_latest(files, options["as_latest"])
    for path in files:
        result = import_review(study, path, **options)
        count = Counter(review.decision for review in result.recorded)
        counts = {decision: count[decision] for decision in ("approve", "edit", "reject")}
        counts |= {"unchanged": result.unchanged, "undecided": result.undecided}
        say(Message("review-imported", file=path.name, **counts))
        note_each(result.notes, wrap="  ")
    say("review-waiting", n=f"{len(awaiting_review(study)):,}")
    click.echo("\n" + _table(failure_rates(study)))


@command.command("rates")
@json_option
@study_option
def rates(output_format: str, study: StudyFolder) -> None:
    found = failure_rates(study)
    if output_format == "json":
        click.echo(json_text({"rates": [asdict(rate) for rate in found]}))
    else:
        say(_table(found) if found else "review-no-variants")


def _table(found: list[FailureRate]) -> str:
    rows = [
        [
            rate.condition,
            words(Message(f"review-stage-{rate.stage}")) + "*" * bool(rate.model_labelled),
            next((f"{item} ({n})" for item, n in rate.failed_items.items()), ""),
            f"{rate.failed}/{rate.n}",
            f"{rate.rate:.1%}",
            f"[{rate.ci_low:.1%}, {rate.ci_high:.1%}]",
        ]
        for rate in found
    ]
    table = terminal_table(headings("review-header"), rows, 3)
    footnote = "\n" + words(Message("review-model-labelled"))
    return table + footnote * any(rate.model_labelled for rate in found)
