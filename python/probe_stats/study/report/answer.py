"""What a report opens with: the warnings and the answer."""

from collections.abc import Iterator
from functools import partial

from probe_stats.core.checks import DEGENERATE, DISAGREE
from probe_stats.core.output.parts import Plot, Section
from probe_stats.core.output.table import Row, digits_for
from probe_stats.core.output.text import interval, is_absent, number, p_value
from probe_stats.effects.agreement.teachers import far_apart
from probe_stats.effects.fit import cautions
from probe_stats.effects.fit.design import POOLED
from probe_stats.effects.pairwise.tables import win_rate_plot
from probe_stats.effects.verdicts.controls import passes
from probe_stats.effects.verdicts.rules import REFUTED, SUPPORTED
from probe_stats.study.earlier import sentence
from probe_stats.study.report.figures import gains_plot
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.grading import grading_warnings
from probe_stats.study.report.words import (
    Words,
    percent,
    percent_interval,
    with_best_interval,
)
from probe_stats.study.scoring.drift import drift_warnings
from probe_stats.study.scoring.gate_state import CLEARED

_ALPHA = 0.05


def warnings(found: Findings, say: Words) -> Iterator[str]:
    """Whatever keeps the figures from being read at face value."""
    if found.config.exploratory:
        yield say("probe-exploratory")
    if found.config.simulated:
        yield say("report-warning-simulated", judges=found.config.simulated)
    if found.model_made:
        steps = (say(f"report-model-made-{step}") for step in found.model_made)
        yield say("report-warning-model-made", steps=say.joined(steps, "semicolon"))
    if barred := [judge for judge, state in found.gate_states.items() if state not in CLEARED]:
        yield say("report-warning-gate", judges=barred)
    latest = {row["judge"]: row["passed"] for row in found.rows("gate") if row["finished"]}
    failed = [judge for judge in found.config.judges if latest.get(judge) is False]
    if found.pairwise and failed:
        yield say("report-warning-gate-pairwise", judges=failed)
    if found.disagree:
        yield say("report-warning-disagree")
    yield from map(say, drift_warnings(found.rows("drift")))
    if not_sent := sum(row["not_sent"] for row in found.rows("lost_calls")):
        yield say("report-warning-not-sent", n=not_sent)
    if found.unscored_variants:
        yield say("report-warning-unscored", n=found.unscored_variants)
    if due := found.materials.ratings_due:
        yield say("report-warning-unrated", n=due)
    yield from grading_warnings(found, say)


def answer(found: Findings, say: Words) -> Section:
    config, judge = found.config, found.judges[0]
    own = found.effects_of(judge)
    rows = [own[name] for name in config.probes if name in own]
    points = [
        say.labelled(
            say.condition(row["condition"]), say.joined(_reading(found, row, say), "space")
        )
        for row in rows
    ]
    points += _controls(found, say)
    lead = say(
        "report-answer-lead-pairwise" if found.pairwise else "report-answer-lead",
        judge=say.judge(judge),
        essays=len(found.freeze.essays) + found.reserves,
        repeats=config.repeats,
        low=config.scale.min,
        high=config.scale.max,
        sd=f"{found.freeze.human_sd:.3g}",
        source=found.freeze.human_sd_source,
    )
    n = len(found.rows("deviations")) + bool(found.corrected)
    notes = [say("report-answer-deviations", n=n)] if n else []
    notes += (say(sentence(**row)) for row in found.rows("earlier_scores"))
    charts = [_gains(found, rows, say)] if rows else []
    return Section("answer", [lead], points, charts=charts, notes=notes)


def _controls(found: Findings, say: Words) -> Iterator[str]:
    """Whether each judge noticed the controls."""
    margin = found.config.hypotheses.equivalence_margin * found.freeze.human_sd
    for judge in found.config.judges:
        own, clauses, state = found.effects_of(judge), [], "passed"
        for name, control in found.config.controls.items():
            if row := own.get(name):
                result = "passed" if passes(control.kind, row, margin) else (state := "failed")
                shown = effect_text(found, row).removesuffix("*")  # no note explains it here
                clauses.append(say(f"report-control-{result}", kind=control.kind, figure=shown))
        if clauses:
            results = say.joined(clauses, "semicolon")
            yield say("report-control-judge", judge=judge, state=state, results=results)


def effect_text(found: Findings, row: Row) -> str:
    """An effect or a win rate, with its interval."""
    if found.pairwise:
        return percent_interval(row["win_rate"], row["ci_low"], row["ci_high"])
    return with_best_interval(row, found.digits)


def _gains(found: Findings, rows: list[Row], say: Words) -> Plot:
    judge = say.judge(found.judges[0])
    if found.pairwise:
        rates = [("", say.condition(row["condition"]), row) for row in rows]
        plot = partial(win_rate_plot, rates, say("report-forest-win-rate"), say.mark)
        return Plot(plot, say("report-answer-figure-pairwise", judge=judge))
    plot = partial(gains_plot, rows, found.digits, say("question-axis-by"), say)
    return Plot(plot, say("report-answer-figure", judge=judge))


def _reading(found: Findings, row: Row, say: Words) -> Iterator[str]:
    """The sentences that say what one effect or win rate shows."""
    low, high = row["ci_low"], row["ci_high"]
    if found.pairwise:
        kind = "wins" if low > 0.5 else "beaten" if high < 0.5 else "even"
        yield say(f"report-answer-{kind}")
        rate = percent_interval(row["win_rate"], low, high)
        yield say(
            "report-answer-rates",
            rate=rate,
            flips=percent(row["flip_rate"]),
            n=int(row["n_essays"]),
        )
    else:
        kind = "gains" if low > 0 else "loses" if high < 0 else "unclear"
        kind = "constant" if row["check"] == DEGENERATE else kind
        digits = found.digits
        yield say(
            f"report-answer-{kind}",
            size=number(abs(row["estimate"]), digits),
            signed=number(row["estimate"], digits, sign=True),
            interval=interval(low, high, digits),
            sd=number(row["estimate_sd"], sign=True),
            n=int(row["n_essays"]),
        )
    if kind in ("gains", "loses", "wins", "beaten") and row["p_holm"] >= _ALPHA:
        yield say("report-answer-not-after-holm", p=p_value(row["p_holm"]))
    if not found.pairwise:
        yield from _remarks(found, row, say)
    if row["check"] == DISAGREE:
        yield say("report-answer-disagree")


def _remarks(found: Findings, row: Row, say: Words) -> Iterator[str]:
    key = ("equivalence", row["judge"], row["condition"])
    for claim in found.rows("hypotheses"):
        is_own = key == (claim["claim"], claim["judge"], claim["condition"])
        if is_own and claim["verdict"] in (SUPPORTED, REFUTED):
            code = "report-answer-small" if claim["verdict"] == SUPPORTED else "report-answer-large"
            yield say(code, margin=found.config.hypotheses.equivalence_margin)
    if row["sparse"] is True and 2 * row["n_moved"] < row["n_essays"]:
        yield say("report-answer-sparse", moved=row["n_moved"], n=row["n_essays"])
        if not is_absent(chance := row["share_moved_by_chance"]):
            yield say("report-answer-by-chance", n=round(chance * row["n_essays"]))
    yield from doubts(row, say)
    if apart := judges_apart(found, row, say):
        yield apart
    if cautions.varies_by_task(row):
        yield say("report-answer-by-task")


def judges_apart(found: Findings, row: Row, say: Words) -> str:
    """The sentence for a pooled effect that hides judges or teachers who differ; else empty."""
    assert found.design is not None
    table = "teacher_effects" if found.pairwise else "effects"
    if not (ends := far_apart(found.design, found.rows(table), row["judge"], row["condition"])):
        return ""
    digits = digits_for(found.rows(table))
    low, high = (
        say("report-name-own", label=number(end["estimate"], digits, sign=True), name=end["judge"])
        for end in ends
    )
    who = "judges" if row["judge"] == POOLED else "teachers"
    return say(f"report-answer-{who}-differ", low=low, high=high)


def doubts(row: Row, say: Words) -> Iterator[str]:
    """Why an effect may be biased."""
    if cautions.is_at_limit(row):
        limit, share = cautions.limit_of(row)
        yield say(f"report-answer-{limit}", share=percent(share))
    if cautions.lost_pairs_differ(row):
        yield say("report-answer-lost")
