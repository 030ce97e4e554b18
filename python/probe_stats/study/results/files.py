"""The one list of the files that an analysis leaves in results/.

Writing, clearing, setting aside and `verify` follow it. A file's line in the codebook is the
message `codebook-file-NAME`, with `_` for the dot.
"""

import re
from collections.abc import Callable
from pathlib import Path

from probe_stats.core.output.files import html_page, latex_tables, markdown_tables
from probe_stats.core.output.parts import Report
from probe_stats.core.output.word import word_file
from probe_stats.core.output.workbook import workbook
from probe_stats.effects.questions.question import study_questions

# The findings, as NAME.csv, and the columns that name a row of it.
TABLES = {
    "effects": ("judge", "condition"),
    "task_effects": ("judge", "condition"),
    "hypotheses": ("judge", "claim", "condition"),
    **{question.table.name: tuple(question.row_keys) for question in study_questions()},
    "card": ("judge", "measure", "condition", "group"),
    "position": ("judge",),
    "teacher_effects": ("judge", "condition"),
    "teacher_comparison": ("judge", "condition"),
    "teacher_agreement": ("teacher", "other"),
    "teacher_ratings": ("judge", "essay", "condition"),
    "seen_before": ("condition",),
    "judge_agreement": ("judge",),
    "corpus": ("measure",),
    "flow": ("condition",),
    "power": ("judge", "condition"),
    "gate": ("judge", "attempt"),
    "checklist": ("condition", "stage"),
    "side_effects": ("condition",),
    "lost_calls": ("judge", "condition"),
    "drift": ("judge", "run", "moment"),
    "models": ("purpose", "judge", "requested_model", "returned_model"),
    "earlier_scores": ("records", "change", "given_on"),
    "spend": ("purpose",),
    "deviations": ("number",),
}
# Likewise for the table of single calls, of which a study has one.
CALL_TABLES = dict.fromkeys(
    ("scores", "pairwise"), ("essay", "condition", "judge", "repeat", "variant_position")
)
# Columns that a later release may word anew.
WORDING = {"quantity", "rule", "reason", "check_detail", "unit"}

PAGE, WORD_FILE, WORKBOOK = "report.html", "report.docx", "tables.xlsx"
DOCUMENTS: dict[str, Callable[[Report], str | bytes]] = {
    "tables.md": markdown_tables,
    "tables.tex": latex_tables,
    PAGE: html_page,
    WORKBOOK: workbook,
    WORD_FILE: word_file,
}
# The card of an exploratory study.
CARD, CARD_IN_WORD = "card.html", "card.docx"
CARDS: dict[str, Callable[[Report], str | bytes]] = {CARD: html_page, CARD_IN_WORD: word_file}
FILES = (
    *(f"{name}.csv" for name in (*TABLES, *CALL_TABLES, "checks", "replicate_data")),
    "replicate.R",
    "notes.txt",
    "versions.json",
    *DOCUMENTS,
    *CARDS,
)
_FIGURE = re.compile(r"figure-\d+-[a-z_]+\.(png|pdf)")


def written(results: Path) -> list[Path]:
    """Those that are there now, with the figures. Any other file is the user's own."""
    figures = (path for path in results.glob("figures/*") if _FIGURE.fullmatch(path.name))
    return [path for path in (*(results / name for name in FILES), *figures) if path.exists()]
