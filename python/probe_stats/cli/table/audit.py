"""`probe-stats audit`."""

import contextlib
from pathlib import Path

import click

from probe_stats.cli._options import FILE, FOLDER, json_option, note
from probe_stats.errors import EXIT_DISAGREE, EngineError, InputError, quoted
from probe_stats.report.text import paragraph


@click.command("audit")
@click.argument("data", type=FILE)
@click.option("--formula", help="The model, as in lme4: 'y ~ x + (1 | group)'.")
@click.option("--ml", is_flag=True, help="Fit by maximum likelihood, not REML.")
@click.option(
    "--factor",
    "factors",
    metavar="COL",
    multiple=True,
    help="A column whose numbers are category codes. May be repeated.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--kenward-roger", is_flag=True, help="Add Kenward–Roger tests, from lme4 alone.")
@click.option("--family", default="gaussian", hidden=True)  # only so that a GLMM is told why not
@click.option("--out", type=FOLDER, help="Write the tables, and residual and QQ plots, here.")
@json_option
@click.pass_context
def command(
    context: click.Context,
    data: Path,
    formula: str | None,
    ml: bool,
    factors: tuple[str, ...],
    sheet: str | None,
    kenward_roger: bool,
    family: str,
    out: Path | None,
    output_format: str,
) -> None:
    """Refit a linear mixed model in lme4 and in statsmodels, and compare.

    DATA is a CSV, TSV or xlsx table, with --formula, or an lmer fit saved as .rds, whose stored
    figures are checked too. Reading an .rds file can run code: it should come from someone you
    trust. Exits with 3 if the figures disagree.
    """
    from probe_stats.stats.engines.r_bridge import r_session

    if family.lower() != "gaussian":
        raise InputError(
            f"The family {quoted(family)} makes a GLMM, which cannot be audited, because "
            "statsmodels has no matching fit. Only linear mixed models can."
        )
    with contextlib.suppress(EngineError):  # raised again when R is needed, after bad input
        r_session()  # R loads while Python imports
    from probe_stats.analyses.audit import audit
    from probe_stats.report.audit import audit_text

    result = audit(
        data,
        formula,
        ml=ml,
        factors=factors,
        sheet=sheet,
        kenward_roger=kenward_roger,
        progress=lambda message: note(paragraph(message)),
    )
    click.echo(result.to_json() if output_format == "json" else audit_text(result))
    for line in result.notes:
        note("\n" + paragraph(line))
    if out:
        result.save(out)
        note(f"\nWrote {out}")
    if result.check == "disagree":
        context.exit(EXIT_DISAGREE)
