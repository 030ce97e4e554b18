"""The sections that show the estimates: the figures, both engines and the power."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from probe_stats.core.output.parts import Plot, Section
from probe_stats.effects.fit import cautions
from probe_stats.effects.fit.design import TEACHERS
from probe_stats.effects.fit.forest import forest_plot
from probe_stats.effects.fit.tables import EFFECTS
from probe_stats.effects.pairwise.tables import POSITION, WINS, win_rate_plot
from probe_stats.study.report import tables
from probe_stats.study.report.answer import doubts
from probe_stats.study.report.figures import differences_plot
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.questions import questions
from probe_stats.study.report.words import Words


def evidence(found: Findings, say: Words) -> Iterator[Section]:
    """The forest, the table of effects, and then the further analyses."""
    return _pairwise(found, say) if found.pairwise else _absolute(found, say)


def _for_plot(found: Findings, say: Words) -> pd.DataFrame:
    effects = found.tables["effects"]
    effects = effects[effects["condition"].isin(found.config.probes)]
    shown = pd.concat(effects[effects["judge"] == judge] for judge in found.judges)
    return shown.assign(
        judge=shown["judge"].map(say.judge), condition=shown["condition"].map(say.condition)
    )


def _compared(found: Findings, say: Words) -> str:
    passed = int(found.checks["ok"].sum())
    return say("report-engines-compared", n=len(found.checks), passed=passed)


def _absolute(found: Findings, say: Words) -> Iterator[Section]:
    shown = _for_plot(found, say)
    caption = [say("report-forest-lead"), say("report-engine-check-note")]
    forest = partial(forest_plot, shown, found.freeze.human_sd, say.mark, language=say.language)
    yield Section(
        "forest", charts=[Plot(forest, say("report-forest-figure"), say.joined(caption, "space"))]
    )

    assert found.design is not None
    design = found.design
    # The teachers together have one interval: that of the comparison on the same essays.
    rows = [row for row in found.rows("effects") if row["judge"] != TEACHERS]
    rows.sort(key=lambda row: row["judge"] != found.judges[0])
    yield Section(
        "engines",
        [say("report-engines-lead"), _compared(found, say)],
        grids=[say.table(EFFECTS, rows, digits=found.digits, note="report-engines-caption")],
        notes=[
            say.labelled(
                say.joined([say.judge(row["judge"]), say.condition(row["condition"])]), doubt
            )
            for row in rows
            for doubt in doubts(row, say)
        ],
    )

    lines = []
    for row in rows:
        judge, condition = row["judge"], row["condition"]
        if judge in found.config.judges and condition in found.config.conditions:
            moved = design.means(judge, condition) - design.means(judge, design.baseline)
            points = pd.Series(moved[:, 0]).dropna().tolist()
            lines.append((judge, say.condition(condition), points))
    if lines:
        plot = partial(differences_plot, lines, say("report-differences-axis"), say.mark)
        chart = Plot(plot, say("report-differences-figure"), say("report-differences-lead"))
        yield Section("differences", charts=[chart])

    yield from questions(found, say)
    yield _tasks(found, say)
    judges = [row for row in rows if row["judge"] in found.config.judges]
    grid = say.table(tables.CALLS, judges, digits=found.digits)
    yield Section("calls", [say("report-calls-lead")], grids=[grid])


def _tasks(found: Findings, say: Words) -> Section:
    """Each effect for the study's own tasks, beside the effect across tasks."""
    across = {(row["judge"], row["condition"]): row for row in found.rows("task_effects")}
    rows = [
        row | {f"across_{name}": value for name, value in across[key].items()}
        for row in found.rows("effects")
        if (key := (row["judge"], row["condition"])) in across
        if row["judge"] in found.judges and row["condition"] in found.config.conditions
    ]
    if not rows:
        return Section("tasks", [say("report-tasks-one")])
    lead = [say("report-tasks-lead")]
    if (fewest := min(row["across_n_clusters"] for row in rows)) < cautions.FEW_CLUSTERS:
        lead.append(say("report-tasks-few", n=int(fewest)))
    return Section("tasks", lead, grids=[say.table(tables.TASKS, rows, digits=found.digits)])


def _pairwise(found: Findings, say: Words) -> Iterator[Section]:
    lines = [(r["judge"], r["condition"], r) for r in _for_plot(found, say).to_dict("records")]
    plot = partial(win_rate_plot, lines, say("report-forest-win-rate"), say.mark)
    yield Section("forest", charts=[Plot(plot, say("report-forest-figure-pairwise"))])
    lead = [say("report-engines-lead-pairwise"), _compared(found, say)]
    yield Section("engines", lead, grids=[say.table(WINS, found.rows("effects"))])
    grid = say.table(POSITION, found.rows("position"))
    yield Section("position", [say("report-position-lead")], grids=[grid])


def power(found: Findings, say: Words) -> Section:
    if found.pairwise:
        return Section("power", [say("report-power-pairwise")])
    rows = [row for row in found.rows("power") if row["judge"] in found.judges]
    lead = say("report-power-lead", margin=found.config.hypotheses.equivalence_margin)
    return Section("power", [lead], grids=[say.table(tables.POWER, rows, digits=found.digits)])
