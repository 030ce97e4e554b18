"""The sample study, through the same steps as a real one. data/sample stands in for the people."""

from collections.abc import Iterator
from pathlib import Path

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.resources import DATA
from probe_stats.core.tables import Column, read_table, read_text, write_csv
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.results.analyze import analyze
from probe_stats.study.results.summary import in_brief
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.run import advance
from probe_stats.study.setup.init import DEMO, init, numbered
from probe_stats.study.variants.import_variants import import_variants

SAMPLE = DATA / "sample"


def demo(
    root: Path | None = None, language: str | None = None, listener: Listener = SILENT
) -> Outcome:
    if root and any(root.glob("*")):
        raise InputError("demo-not-empty", folder=root)
    # Nothing is ever written over: a second demo goes beside the first.
    root = root or next(path for path in map(Path, numbered(DEMO)) if not path.exists())
    study = init(root, "zh", read_text(SAMPLE / "study.toml"))
    source = str(Message("record-source-demo"))
    import_corpus(study, SAMPLE / "essays.csv", source=source, publishable=True)
    import_variants(study, SAMPLE / "rewrites.csv")
    listener.notify(Message("demo-imported", n=len(study.essays())))
    advance(study)
    listener.notify(Message("demo-frozen"))

    decisions = _sample("reviews.csv", ("essay", "condition"), ("decision", "failed_items"))
    returned = study.forms / "review-returned.csv"
    variants = export_review(study).variants.items()
    rows = [[code, *decisions[v.key]] for code, v in variants]
    write_csv(returned, ["code", "decision", "failed_items"], rows)
    import_review(study, returned, model_labelled=True)
    listener.notify(Message("demo-reviewed", n=len(rows)))
    advance(study)
    listener.notify(Message("demo-scored"))

    returned = study.forms / "ratings-returned.csv"
    write_csv(returned, ["code", "score"], _ratings(study))
    count = len(import_ratings(study, returned, model_labelled=True).recorded)
    listener.notify(Message("demo-rated", n=count))
    analysed = analyze(study, language)
    return in_brief(analysed.findings, analysed.report)


def _sample(
    name: str, keys: tuple[str, ...], values: tuple[str, ...]
) -> dict[tuple[str, ...], tuple[str, ...]]:
    table = read_table(SAMPLE / name, {column: Column((column,)) for column in (*keys, *values)})
    rows = zip(*map(table.texts, (*keys, *values)), strict=True)
    return {row[: len(keys)]: row[len(keys) :] for row in rows}


def _ratings(study: StudyFolder) -> Iterator[list[str]]:
    scores = _sample("ratings.csv", ("rater", "essay", "condition"), ("score",))
    for form in export_ratings(study).forms:
        for code, version in form.versions.items():
            yield [code, *scores[form.teacher, *version.key]]
