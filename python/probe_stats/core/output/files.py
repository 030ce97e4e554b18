"""Every form of a report, by file name."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from probe_stats.core.messages import joined, words
from probe_stats.core.output.parts import Grid, Report
from probe_stats.core.output.plot_style import svg_text
from probe_stats.core.output.text import latex_table, latex_text, markdown_table, markdown_text
from probe_stats.core.output.word import word_file
from probe_stats.core.output.workbook import workbook

WORD_FILE, WORKBOOK = "report.docx", "tables.xlsx"


def text_files(report: Report) -> dict[str, str]:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return {
        "tables.md": "\n\n".join(_markdown(report)) + "\n",
        "tables.tex": "\n\n".join(_latex(report)) + "\n",
        "report.html": pages.get_template("report.html").render(report=report, svg=svg_text),
    }


def binary_files(report: Report) -> dict[str, bytes]:
    figures = {
        f"figures/{chart.name}.{kind}": content
        for chart in report.charts
        for kind, content in chart.images.items()
    }
    return {**figures, WORKBOOK: workbook(report), WORD_FILE: word_file(report)}


def _one_line(grid: Grid, language: str) -> list[list[str]]:
    return [
        [words(joined(cell.split("\n"), "semicolon"), language) for cell in row]
        for row in grid.rows
    ]


def _markdown(report: Report) -> Iterator[str]:
    yield f"# {markdown_text(report.title)}"
    yield from (f"> **{markdown_text(banner)}**" for banner in report.banners)
    for grid in report.grids:
        yield f"## {grid.label} {markdown_text(grid.title)}"
        yield markdown_table(grid.header, _one_line(grid, report.language), grid.left)
        if grid.caption:
            yield markdown_text(grid.caption)


def _latex(report: Report) -> Iterator[str]:
    """Tables to copy into a paper. They need no package but, for Chinese, ctex."""
    yield from (f"\\noindent\\textbf{{{latex_text(banner)}}}" for banner in report.banners)
    for grid in report.grids:
        yield f"\\section*{{{grid.label} {latex_text(grid.title)}}}"
        yield latex_table(grid.header, _one_line(grid, report.language), grid.left)
        if grid.caption:
            yield latex_text(grid.caption)
