"""The sections after the average effect: judges, doses, grades and planned comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from probe_stats.core.output.parts import Plot, Section
from probe_stats.core.output.text import is_absent, number, p_value
from probe_stats.effects.fit.tables import digits_for, digits_of
from probe_stats.effects.questions.figures import dose_plot, flips_plot
from probe_stats.study.folder.hypotheses import dose_series
from probe_stats.study.report.answer import judges_apart
from probe_stats.study.report.findings import EXPLORATORY, QUESTIONS, REGISTERED, Findings
from probe_stats.study.report.words import (
    Row,
    Words,
    bracketed,
    percent,
    percent_interval,
    with_best_interval,
)

_ALPHA = 0.05


def questions(found: Findings, say: Words) -> Iterator[Section]:
    for name, make in zip(QUESTIONS, (_judges, _dose, _flips, _contrasts), strict=True):
        code, left_out = name.replace("_", "-"), found.answers.left_out.get(name)
        if rows := _ordered(found, name):
            section = make(found, rows, say)
            status = say(f"report-questions-{status_of(rows)}")
            section = replace(section, lead=[status, *section.lead])
        else:
            lead = f"report-{code}-none" if left_out is None else "report-questions-few"
            section = Section(name, [say(lead)])
        if left_out:
            names = say.joined(dict.fromkeys(left_out), "semicolon")
            note = say("report-questions-left-out", names=names)
            section = replace(section, notes=[*section.notes, note])
        yield section


def status_of(rows: Sequence[Row]) -> str:
    states = {row["status"] for row in rows}
    return "mixed" if states == {REGISTERED, EXPLORATORY} else states.pop()


def _ordered(found: Findings, name: str) -> list[Row]:
    """The pool first, as in the main results."""
    judges = list(dict.fromkeys([*found.judges, *found.config.judges]))
    conditions = [None, *found.config.conditions]
    places = {judge: place for place, judge in enumerate(judges)}
    return sorted(
        found.rows(name),
        key=lambda row: (
            *(places.get(row.get(key, ""), -1) for key in ("judge", "other")),
            conditions.index(row.get("condition")),
        ),
    )


def _marks(row: Row, say: Words) -> list[str]:
    """A table may be copied out of the report, so each row has its own status."""
    return [say.term("status", row["status"]), say.term("check", row["check"])]


def _judges(found: Findings, rows: list[Row], say: Words) -> Section:
    digits = digits_for(found.tables["effects"])
    points = [
        say.labelled(say.condition(row["condition"]), sentence)
        for row in found.rows("effects")
        if row["judge"] == found.judges[0] and row["condition"] in found.config.conditions
        if (sentence := judges_apart(found, row, say))
    ]
    cells = [
        [
            f"{row['judge']} − {row['other']}",
            say.condition(row["condition"]),
            number(row["n_essays"], 0),
            with_best_interval(row, digits),
            p_value(row["p_value"]),
            p_value(row["p_holm"]),
            *_marks(row, say),
        ]
        for row in rows
    ]
    caption = say("report-judge-differences-caption")
    return Section(
        "judge_differences",
        [say("report-judge-differences-lead")],
        points or [say("report-judge-differences-alike")],
        [say.grid("report-judge-differences-header", cells, 2, caption)],
    )


def _dose(found: Findings, rows: list[Row], say: Words) -> Section:
    points, cells, figures = [], [], []
    for kind, names in dose_series(found.config).items():
        if not (own := [row for row in rows if row["kind"] == kind]):
            continue
        unit = say(found.config.conditions[names[0]].dose_unit)
        label = say.joined(map(say.condition, names), "semicolon")
        points.append(say.labelled(label, say.joined(_slope(own[0], unit, say), "space")))
        cells += [
            [
                unit,
                say.judge(row["judge"]),
                number(row["n_essays"], 0),
                _signed(row["slope"], row["ci_low"], row["ci_high"])
                + "*" * (row["ci_method"] == "sparse"),
                _signed(row["curvature"], row["curvature_low"], row["curvature_high"]),
                p_value(row["p_curvature"]),
                *_marks(row, say),
            ]
            for row in own
        ]
        curves = found.answers.curves[kind]
        plot = partial(
            dose_plot,
            [row | {"judge": say.judge(row["judge"])} for row in own],
            curves.assign(judge=curves["judge"].map(say.judge)),
            say("report-dose-axes", unit=unit).split("|"),
            say.mark,
            say.language,
        )
        figures.append(Plot(plot, say("report-dose-figure", conditions=label)))
    grid = say.grid("report-dose-header", cells, 2, say("report-dose-caption"))
    return Section("dose", [say("report-dose-lead")], points, [grid], figures)


def _signed(estimate: float, low: float, high: float) -> str:
    """Each unit has a size of its own, so the interval's width sets the digits."""
    digits = digits_of((high - low) / 4)
    return bracketed(number(estimate, digits, sign=True), low, high, digits)


def _slope(row: Row, unit: str, say: Words) -> Iterator[str]:
    slope, low, high = row["slope"], row["ci_low"], row["ci_high"]
    about = {"judge": say.judge(row["judge"]), "unit": unit, "slope": _signed(slope, low, high)}
    yield say("report-dose-unclear" if low <= 0 <= high else "report-dose-slope", **about)
    if is_absent(p := row["p_curvature"]):
        yield say("report-dose-untested")
    else:
        yield say("report-dose-bends" if p < _ALPHA else "report-dose-straight", p=p_value(p))


def _flips(found: Findings, rows: list[Row], say: Words) -> Section:
    points, grids, charts = [], [], []
    for label in found.tables["flips"]["cuts"].unique():
        own, cuts = [row for row in rows if row["cuts"] == label], label.split("; ")
        for judge in dict.fromkeys(row["judge"] for row in own):
            most = max((r for r in own if r["judge"] == judge), key=lambda r: r["share_changed"])
            name = say("report-flips-of", judge=judge, cuts=cuts)
            points.append(say.labelled(name, say.joined(_most_flips(most, say), "space")))
        cells = [
            [
                row["judge"],
                say.condition(row["condition"]),
                number(row["n_essays"], 0),
                *(
                    percent_interval(*(row[f"share_{way}{end}"] for end in ("", "_low", "_high")))
                    for way in ("up", "down")
                ),
                percent(row["share_by_chance"]),
                *_marks(row, say),
            ]
            for row in own
        ]
        caption = say("report-flips-caption", cuts=cuts)
        title = say("report-flips-figure", cuts=cuts)
        grids.append(say.grid("report-flips-header", cells, 2, caption, title))
        shown = [row | {"condition": say.condition(row["condition"])} for row in own]
        charts.append(Plot(partial(flips_plot, shown, say.mark, say.language), title))
    return Section("flips", [say("report-flips-lead")], points, grids, charts)


def _most_flips(row: Row, say: Words) -> Iterator[str]:
    n, up, down = (int(row[name]) for name in ("n_essays", "n_up", "n_down"))
    if not up + down:
        yield say("report-flips-nobody")
        return
    yield say("report-flips-most", condition=say.condition(row["condition"]), n=n, up=up, down=down)
    if not is_absent(chance := row["share_by_chance"]):
        yield say("report-answer-by-chance", n=round(chance * n))


def _contrasts(found: Findings, rows: list[Row], say: Words) -> Section:
    digits, order = digits_for(found.tables["effects"]), [*found.tables["contrasts"]["expression"]]
    cells = [
        [
            row["expression"],
            say.judge(row["judge"]),
            number(row["n_essays"], 0),
            with_best_interval(row, digits),
            p_value(row["p_value"]),
            p_value(row["p_holm"]),
            *_marks(row, say),
        ]
        for row in sorted(rows, key=lambda row: order.index(row["expression"]))
    ]
    grid = say.grid("report-contrasts-header", cells, 2, say("report-contrasts-caption"))
    return Section("contrasts", [say("report-contrasts-lead")], grids=[grid])
