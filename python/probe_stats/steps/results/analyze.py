"""Write a study's tables and its report into results/."""

import re
from dataclasses import dataclass
from pathlib import Path

from probe_stats.llm.ledger import SILENT, Listener
from probe_stats.report.document.files import binary_files, text_files
from probe_stats.report.study.documents import describe
from probe_stats.report.study.findings import TABLES, Findings
from probe_stats.report.study.words import Words
from probe_stats.report.text import json_text
from probe_stats.stats.effects.replicate import replication_files
from probe_stats.steps.corpus.freeze import check_human_sd
from probe_stats.steps.register.register import check_contrasts, check_registration
from probe_stats.steps.results.findings import find
from probe_stats.steps.scoring.reread import reread
from probe_stats.steps.scoring.scores import write_scores
from probe_stats.study.calls import read_receipts
from probe_stats.study.folder import StudyFolder
from probe_stats.study.locking import takes_turns
from probe_stats.tables import write_file, write_frame
from probe_stats.tables.files import check_closed

_TABLES = (*TABLES, "scores", "pairwise", "replicate_data")
_NOT_ALWAYS_WRITTEN = (*(f"{name}.csv" for name in _TABLES), "replicate.R")
_FIGURE = re.compile(r"figure-\d+-[a-z_]+\.(png|pdf)")


@dataclass(frozen=True)
class Analysed:
    findings: Findings
    report: Path
    files: list[Path]  # everything written


@takes_turns
def analyze(
    study: StudyFolder, language: str | None = None, listener: Listener = SILENT
) -> Analysed:
    """`language` is the report's; by default that of the essays."""
    check_registration(study)
    check_human_sd(study)
    check_contrasts(study.config)
    reread(study, listener)
    findings, calls = find(study, read_receipts(study))
    say = Words(study.config, language or study.config.language)
    texts = {
        "versions.json": json_text(findings.provenance) + "\n",
        "notes.txt": "".join(f"{say(note)}\n" for note in findings.notes),
    }
    if findings.design and not findings.pairwise:
        retried, further = findings.provenance["retried"], findings.answers.refits
        texts |= replication_files(findings.design, findings.freeze.human_sd, retried, further)
    report = describe(findings, say)
    contents: dict[str, str | bytes] = {**texts, **text_files(report), **binary_files(report)}

    check_closed(study.results / name for name in (*_NOT_ALWAYS_WRITTEN, "checks.csv", *contents))
    files = [write_scores(study, calls)]
    for name, table in {**findings.tables, "checks": findings.checks}.items():
        files.append(study.results / f"{name}.csv")
        write_frame(files[-1], table)
    for name, content in contents.items():
        files.append(study.results / name)
        write_file(files[-1], content)
    # A table or a figure of an earlier design must not be taken for this one's.
    figures = (path for path in study.results.glob("figures/*") if _FIGURE.fullmatch(path.name))
    for stale in {*(study.results / name for name in _NOT_ALWAYS_WRITTEN), *figures} - set(files):
        stale.unlink(missing_ok=True)
    return Analysed(findings, study.results / "report.html", files)
