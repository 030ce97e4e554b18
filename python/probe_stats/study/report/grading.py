"""Whether the judges can grade these essays: their agreement with people, and their range."""

from collections.abc import Iterator
from functools import partial

from probe_stats.core.output.parts import Plot, Section
from probe_stats.core.output.text import is_absent, number
from probe_stats.effects.verdicts.controls import is_flat
from probe_stats.study.report.figures import distributions_plot
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.tables import JUDGE_AGREEMENT, JUDGE_SPREAD, WEAK_QWK, qwk_level
from probe_stats.study.report.words import Words, percent


def grading_warnings(found: Findings, say: Words) -> Iterator[str]:
    """A judge that is not pooled is a yardstick, such as the baseline, and is not under test."""
    rows = [r for r in found.rows("judge_agreement") if found.config.judges[r["judge"]].pooled]
    weak = [
        say("report-name-own", label=row["judge"], name=number(row["qwk"]))
        for row in rows
        if qwk_level(row) in ("poor", "none")
    ]
    if weak:
        yield say("report-warning-weak", judges=weak, limit=WEAK_QWK)
    for row in rows:
        if found.design and is_flat(found.design, row["judge"], found.freeze.human_sd):
            mode = {"share": percent(row["modal_share"]), "score": f"{row['modal_score']:g}"}
            yield say("report-warning-flat", judge=row["judge"], **mode, sd=number(row["sd"]))


def grading_sentence(found: Findings, say: Words) -> str:
    """For the first page. Empty in a pairwise study, whose judges give no scores."""
    rows = [row for row in found.rows("judge_agreement") if not is_absent(row["qwk"])]
    if not rows:
        return "" if found.pairwise else say("report-grading-no-humans")
    each = [
        say("report-grading-judge", judge=row["judge"], qwk=number(row["qwk"]), n=row["n_essays"])
        for row in rows
    ]
    return say("report-grading-summary", judges=say.joined(each, "semicolon"))


def grading(found: Findings, say: Words) -> Section:
    if not (rows := found.rows("judge_agreement")):
        return Section("grading", [say("report-grading-pairwise")] * found.pairwise)
    assert found.design is not None
    calls, scale = found.design.calls.dropna(subset="score"), found.config.scale
    originals = calls[calls["condition"] == found.design.baseline].groupby("judge")["score"]
    lines = [("", row["judge"], originals.get_group(row["judge"]).tolist()) for row in rows]
    if humans := found.materials.human_scores:
        lines.insert(0, ("", say("report-grading-humans"), [*humans.values()]))
    axis, title = say("report-grading-axis"), say("report-grading-distribution")
    plot = partial(distributions_plot, lines, scale.ends, axis, say.mark)
    texts = {"title": "report-grading-table", "note": "report-grading-caption"}
    compared = [row for row in rows if row["n_essays"]]
    return Section(
        "grading",
        [say("report-grading-lead" if compared else "report-grading-no-humans")],
        grids=[
            say.table(JUDGE_AGREEMENT, compared, **texts, limit=WEAK_QWK),
            say.table(JUDGE_SPREAD, rows, title=title),
        ],
        charts=[Plot(plot, title, say("report-grading-distribution-note"))],
    )
