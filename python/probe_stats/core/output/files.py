"""Every form of a document."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from probe_stats.core.messages import joined, words
from probe_stats.core.output.parts import Grid, Report
from probe_stats.core.output.text import latex_table, latex_text, markdown_table, markdown_text


def html_page(report: Report) -> str:
    """One file that needs no other."""
    from probe_stats.core.output.plot_style import svg_text

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("report.html").render(report=report, svg=svg_text)


def markdown_page(report: Report) -> str:
    """The whole document. Its figures are links to the PNG files of `figure_files`."""
    blocks = [*_markdown_head(report)]
    for chapter in report.chapters:
        blocks += [f"## {markdown_text(chapter.title)}"] if chapter.title else []
        for section in chapter.sections:
            blocks.append(f"{'###' if chapter.title else '##'} {markdown_text(section.title)}")
            blocks += map(markdown_text, section.lead)
            for chart in section.charts:
                title = f"{chart.label} {markdown_text(chart.title)}"
                blocks.append(f"![{title}](figures/{chart.name}.png)")
                blocks += [f"**{title}**", markdown_text(chart.caption)]
            blocks.append("\n".join(f"- {markdown_text(point)}" for point in section.points))
            for grid in section.grids:
                blocks.append(f"**{grid.label} {markdown_text(grid.title)}**")
                blocks += _markdown_grid(grid, report.language)
            for passage in section.passages:
                text = "".join(piece for mark, piece in passage.pieces if mark != "removed")
                blocks.append(f"**{markdown_text(passage.title)}**")
                blocks.append("\n".join(f"    {line}" for line in text.splitlines()))
            blocks += map(markdown_text, section.notes)
    return "\n\n".join(filter(None, blocks)) + "\n"


def markdown_tables(report: Report) -> str:
    blocks = [*_markdown_head(report)]
    for grid in report.grids:
        blocks.append(f"## {grid.label} {markdown_text(grid.title)}")
        blocks += _markdown_grid(grid, report.language)
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex_tables(report: Report) -> str:
    """Tables to copy into a paper. They need no package but, for Chinese, ctex."""
    blocks = [f"\\noindent\\textbf{{{latex_text(banner)}}}" for banner in report.banners]
    for grid in report.grids:
        blocks.append(f"\\section*{{{grid.label} {latex_text(grid.title)}}}")
        blocks.append(latex_table(grid.header, _one_line(grid, report.language), grid.left))
        blocks.append(latex_text(grid.caption))
    return "\n\n".join(filter(None, blocks)) + "\n"


def figure_files(report: Report) -> dict[str, bytes]:
    return {
        f"figures/{chart.name}.{kind}": content
        for chart in report.charts
        for kind, content in chart.images.items()
    }


def _one_line(grid: Grid, language: str) -> list[list[str]]:
    return [
        [words(joined(cell.split("\n"), "semicolon"), language) for cell in row]
        for row in grid.rows
    ]


def _markdown_head(report: Report) -> Iterator[str]:
    yield f"# {markdown_text(report.title)}"
    yield from (f"> **{markdown_text(banner)}**" for banner in report.banners)


def _markdown_grid(grid: Grid, language: str) -> Iterator[str]:
    yield markdown_table(grid.header, _one_line(grid, language), grid.left)
    yield markdown_text(grid.caption)
