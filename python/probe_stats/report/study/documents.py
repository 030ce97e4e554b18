"""The report as one HTML page, and its tables as Markdown and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from probe_stats.report.study.answer import answer, verdicts, warnings
from probe_stats.report.study.conduct import QUALITY, RECORD
from probe_stats.report.study.evidence import evidence, power
from probe_stats.report.study.findings import Findings
from probe_stats.report.study.words import Grid, Section, Words
from probe_stats.report.text import latex_table, latex_text, markdown_table, markdown_text
from probe_stats.stats.effects.design import SPARSE_BELOW
from probe_stats.stats.effects.verdict_rules import MET, NOT_MET, REFUTED, SUPPORTED


def documents(found: Findings, say: Words) -> dict[str, str]:
    """By file name."""
    sections = [
        replace(section, grids=[_explained(grid, say) for grid in section.grids if grid.rows])
        for section in (
            answer(found, say),
            verdicts(found, say),
            *evidence(found, say),
            *(section(found, say) for section in (*QUALITY, power, *RECORD)),
        )
    ]
    banners = list(warnings(found, say))
    title = found.config.title or say("report-title")
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    tones = {SUPPORTED: "yes", MET: "yes", REFUTED: "no", NOT_MET: "no"}
    page = pages.get_template("report.html").render(
        title=title,
        banners=banners,
        sections=sections,
        say=say,
        simulated=bool(found.simulated),
        tones={say.term("verdict", verdict): tone for verdict, tone in tones.items()},
    )
    return {
        "tables.md": "\n\n".join(_markdown(title, banners, sections, say)) + "\n",
        "tables.tex": "\n\n".join(_latex(banners, sections, say)) + "\n",
        "report.html": page,
    }


def _explained(grid: Grid, say: Words) -> Grid:
    """A table may be copied out of the report, so its own caption says what a star means."""
    if not any("]*" in cell for row in grid.rows for cell in row):
        return grid
    return replace(
        grid, caption=say.joined([grid.caption, say("report-sparse", n=SPARSE_BELOW)], "line")
    )


def _one_line(grid: Grid, say: Words) -> list[list[str]]:
    return [[say.joined(cell.split("\n"), "semicolon") for cell in row] for row in grid.rows]


def _markdown(
    title: str, banners: Sequence[str], sections: Sequence[Section], say: Words
) -> Iterator[str]:
    yield f"# {markdown_text(title)}"
    yield from (f"> **{markdown_text(banner)}**" for banner in banners)
    for section in sections:
        if section.grids:
            yield f"## {say.title(section)}"
        for grid in section.grids:
            yield markdown_table(grid.header, _one_line(grid, say), grid.left)
            if grid.caption:
                yield markdown_text(grid.caption)


def _latex(banners: Sequence[str], sections: Sequence[Section], say: Words) -> Iterator[str]:
    """Tables to copy into a paper. They need no package but, for Chinese, ctex."""
    yield from (f"\\noindent\\textbf{{{latex_text(banner)}}}" for banner in banners)
    for section in sections:
        if section.grids:
            yield f"\\section*{{{latex_text(say.title(section))}}}"
        for grid in section.grids:
            yield latex_table(grid.header, _one_line(grid, say), grid.left)
            if grid.caption:
                yield latex_text(grid.caption)
