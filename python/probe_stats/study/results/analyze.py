"""Write a study's tables and its report into results/."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.files import figure_files
from probe_stats.core.output.parts import Report
from probe_stats.core.output.text import json_text
from probe_stats.core.tables import write_file, write_frame
from probe_stats.core.tables.files import check_closed
from probe_stats.effects.fit.replicate import replication_files
from probe_stats.study.bundle.withholding import Publication, public_copy
from probe_stats.study.corpus.freeze import check_human_sd
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import check_questions, check_registration
from probe_stats.study.report.card import describe_card
from probe_stats.study.report.documents import describe
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words
from probe_stats.study.results.files import CARDS, DOCUMENTS, PAGE, written
from probe_stats.study.results.findings import find
from probe_stats.study.results.materials import ratings_due
from probe_stats.study.results.record_tables import teacher_ratings
from probe_stats.study.results.stamp import keep_edits, records_hash, write_stamp
from probe_stats.study.results.summary import in_full, on_a_card
from probe_stats.study.scoring.reread import reread
from probe_stats.study.scoring.scores import plan, score_rows, write_scores


@dataclass(frozen=True)
class Analysed:
    findings: Findings
    report: Path
    files: list[Path]  # everything written
    publication: Publication = field(repr=False)  # what a bundle would hold
    card: Report | None = field(default=None, repr=False)  # of an exploratory study

    def outcome(self, study: StudyFolder) -> Outcome:
        if self.card:
            return on_a_card(self.findings, self.card, self.report)
        return in_full(self.findings, self.report)


@takes_turns
def analyze(
    study: StudyFolder, language: str | None = None, listener: Listener = SILENT
) -> Analysed:
    """`language` is the report's; by default that of the essays."""
    check_registration(study)
    check_human_sd(study)
    check_questions(study.config)
    reread(study, listener)
    records = records_hash(study)
    with public_copy(study) as (copy, publication):
        findings, coded_calls = find(copy, read_receipts(copy))
        write_scores(copy, coded_calls)
        if "teacher_ratings" in findings.tables:
            write_frame(copy.results / "teacher_ratings.csv", findings.tables["teacher_ratings"])
        coded = {path.name: path.read_bytes() for path in copy.results.glob("*.csv")}
    # The tables of single scores are the user's working data, and have the user's own ids.
    versions, tables = study.versions(), {**findings.tables, "checks": findings.checks}
    calls = score_rows(study.config, plan(study, versions=versions), read_receipts(study))
    if ratings := teacher_ratings(study, versions):
        tables["teacher_ratings"] = pd.DataFrame(ratings)
    due = ratings_due(study, versions, ratings)  # only the private key knows what was issued
    findings = replace(findings, materials=replace(findings.materials, ratings_due=due))
    say = Words(findings.config, language or study.config.language)
    contents: dict[str, str | bytes] = {
        "versions.json": json_text(findings.provenance) + "\n",
        "notes.txt": "".join(f"{say(note)}\n" for note in findings.notes),
    }
    if findings.design and not findings.pairwise:
        retried, further = findings.provenance["retried"], findings.answers.refits
        contents |= replication_files(findings.design, findings.freeze.human_sd, retried, further)
    report = describe(findings, say)
    contents |= {name: write(report) for name, write in DOCUMENTS.items()} | figure_files(report)
    if card := describe_card(findings, say) if "card" in tables else None:
        contents |= {name: write(card) for name, write in CARDS.items()}

    check_closed(earlier := written(study.results))
    for note in keep_edits(study, earlier):
        listener.notify(note)
    files = [write_scores(study, calls)]
    for name, table in tables.items():
        files.append(study.results / f"{name}.csv")
        write_frame(files[-1], table)
    for name, content in contents.items():
        files.append(study.results / name)
        write_file(files[-1], content)
    # A table or a figure of an earlier design must not be taken for this one's.
    for stale in {*earlier} - {*files}:
        stale.unlink(missing_ok=True)
    write_stamp(study, records, files)
    for path in files:
        name = path.relative_to(study.root).as_posix()
        publication.files[name] = coded.get(path.name) or path.read_bytes()
    return Analysed(findings, study.results / PAGE, files, publication, card)
