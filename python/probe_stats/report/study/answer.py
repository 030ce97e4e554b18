"""What a report opens with: the warnings, the answer and the verdicts."""

from collections import defaultdict
from collections.abc import Iterator

from probe_stats.report.document.parts import Grid, Section
from probe_stats.report.drift import drift_warnings
from probe_stats.report.effects import digits_for
from probe_stats.report.study.findings import Findings
from probe_stats.report.study.words import (
    Row,
    Words,
    bracketed,
    percent,
    percent_interval,
    with_best_interval,
)
from probe_stats.report.text import MISSING, interval, is_absent, number, p_value
from probe_stats.stats.checks import DEGENERATE, DISAGREE
from probe_stats.stats.effects import cautions
from probe_stats.stats.effects.design import POOLED, TEACHERS
from probe_stats.stats.effects.verdict_rules import NOT_TESTED, SUPPORTED

_ALPHA = 0.05


def warnings(found: Findings, say: Words) -> Iterator[str]:
    """Whatever keeps the figures from being read at face value."""
    if found.simulated:
        yield say("report-warning-simulated", judges=found.simulated)
    if found.model_made:
        steps = (say(f"report-model-made-{step}") for step in found.model_made)
        yield say("report-warning-model-made", steps=say.joined(steps, "semicolon"))
    barred = [
        j for j, state in found.gate_states.items() if state not in ("passed", "not applicable")
    ]
    if barred:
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


def judges_of(found: Findings) -> list[str]:
    """The judges with an effect: the pool first, then the LLMs, the baseline, and the teachers."""
    present = dict.fromkeys(row["judge"] for row in found.rows("effects"))
    judges = found.config.judges
    own = sorted(judges, key=lambda name: not judges[name].pooled)
    people = [TEACHERS] if TEACHERS in present else [j for j in present if j not in (POOLED, *own)]
    return [judge for judge in (POOLED, *own, *people) if judge in present]


def answer(found: Findings, say: Words) -> Section:
    config, judges = found.config, judges_of(found)
    main = [row for row in found.rows("effects") if row["condition"] in config.conditions]
    by_cell = {(row["condition"], row["judge"]): row for row in main}
    digits = 2 if found.pairwise else digits_for(found.tables["effects"])

    def cell(row: Row | None) -> str:
        if row is None:
            return MISSING
        if found.pairwise:
            text = percent_interval(row["win_rate"], row["ci_low"], row["ci_high"])
        else:
            text = with_best_interval(row, digits)
        return f"{text} {say.term('check', DISAGREE)}" if row["check"] == DISAGREE else text

    grid = Grid(
        [say("report-answer-condition"), *map(say.judge, judges)],
        [
            [say.condition(name), *(cell(by_cell.get((name, judge))) for judge in judges)]
            for name in config.conditions
        ],
        caption=say(
            "report-answer-caption-pairwise" if found.pairwise else "report-answer-caption"
        ),
    )
    points = [
        say.labelled(
            say.condition(row["condition"]), say.joined(_reading(found, row, say), "space")
        )
        for row in main
        if row["judge"] == judges[0]
    ]
    lead = say(
        "report-answer-lead-pairwise" if found.pairwise else "report-answer-lead",
        judge=say.judge(judges[0]),
        essays=len(found.freeze.essays) + found.reserves,
        repeats=config.repeats,
        low=config.scale.min,
        high=config.scale.max,
        sd=f"{found.freeze.human_sd:.3g}",
        source=found.freeze.human_sd_source,
    )
    n = len(found.rows("deviations")) + found.corrected
    notes = [say("report-answer-deviations", n=n)] if n else []
    notes += [
        say(f"report-earlier-{row['change']}", what=say(f"report-earlier-{row['records']}"), **row)
        for row in found.rows("earlier_scores")
    ]
    if TEACHERS in judges:
        notes = [*_uneven(found, say), *notes]
    return Section("answer", [lead], points, [grid], notes=notes)


def _uneven(found: Findings, say: Words) -> Iterator[str]:
    """The pool is the mean of the teachers' effects, however few essays one of them scored."""
    rated: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in found.rows("teacher_ratings"):
        rated[row["judge"]].add((row["essay"], row["condition"]))
    if len(set(map(frozenset, rated.values()))) > 1:
        counts = [f"{teacher} {len(texts):,}" for teacher, texts in rated.items()]
        yield say("report-answer-uneven", counts=counts)


def _reading(found: Findings, row: Row, say: Words) -> Iterator[str]:
    """The sentences that say what one effect or win rate shows."""
    low, high = (row["ci_low"], row["ci_high"]) if found.pairwise else cautions.best_interval(row)
    if found.pairwise:
        kind = "wins" if low > 0.5 else "beaten" if high < 0.5 else "even"
        yield say(f"report-answer-{kind}")
        rate = percent_interval(row["win_rate"], low, high)
        yield say("report-answer-rates", rate=rate, flips=percent(row["flip_rate"]))
    else:
        kind = "gains" if low > 0 else "loses" if high < 0 else "unclear"
        kind = "constant" if row["check"] == DEGENERATE else kind
        digits = digits_for(found.tables["effects"])
        yield say(
            f"report-answer-{kind}",
            size=number(abs(row["estimate"]), digits),
            signed=number(row["estimate"], digits, sign=True),
            interval=interval(low, high, digits),
            sd=number(row["estimate_sd"], sign=True),
        )
    if kind in ("gains", "loses", "wins", "beaten") and row["p_holm"] >= _ALPHA:
        yield say("report-answer-not-after-holm", p=p_value(row["p_holm"]))
    if not found.pairwise:
        yield from _remarks(found, row, digits, say)
    if row["check"] == DISAGREE:
        yield say("report-answer-disagree")


def _remarks(found: Findings, row: Row, digits: int, say: Words) -> Iterator[str]:
    key = ("equivalence", row["judge"], row["condition"], SUPPORTED)
    if any(
        key == (v["claim"], v["judge"], v["condition"], v["verdict"])
        for v in found.rows("hypotheses")
    ):
        yield say("report-answer-small", margin=found.config.hypotheses.equivalence_margin)
    if row["sparse"] is True and 2 * row["n_moved"] < row["n_essays"]:
        yield say("report-answer-sparse", moved=row["n_moved"], n=row["n_essays"])
        if not is_absent(chance := row["share_moved_by_chance"]):
            yield say("report-answer-by-chance", n=round(chance * row["n_essays"]))
    yield from doubts(row, digits, say)
    if apart := judges_apart(found, row, say):
        yield apart
    if cautions.varies_by_task(row):
        yield say("report-answer-by-task")


def judges_apart(found: Findings, row: Row, say: Words) -> str:
    """The sentence for a pooled effect that hides judges who clearly differ; else empty."""
    if row["judge"] != POOLED or not cautions.judges_differ(row):
        return ""
    assert found.design is not None
    pool, digits = found.design.pools[POOLED], digits_for(found.tables["effects"])
    effects = sorted(
        (own["estimate"], own["judge"])
        for own in found.rows("effects")
        if own["judge"] in pool and own["condition"] == row["condition"]
    )
    low, high = (
        say("report-name-own", label=number(estimate, digits, sign=True), name=judge)
        for estimate, judge in (effects[0], effects[-1])
    )
    return say("report-answer-judges-differ", low=low, high=high)


def doubts(row: Row, digits: int, say: Words) -> Iterator[str]:
    """Why an effect may be biased."""
    if cautions.is_at_limit(row):
        limit, share = cautions.limit_of(row)
        yield say(f"report-answer-{limit}", share=percent(share))
    if cautions.lost_pairs_differ(row):
        yield say(
            "report-answer-lost", adjusted=number(row["estimate_adjusted"], digits, sign=True)
        )


def verdicts(found: Findings, say: Words) -> Section:
    if found.pairwise:
        return Section("verdicts", [say("report-verdicts-pairwise")])
    rows, digits = found.rows("hypotheses"), digits_for(found.tables["effects"])
    judges = [judge for judge in judges_of(found) if any(row["judge"] == judge for row in rows)]
    claims: dict[tuple[str, str], dict[str, Row]] = {}
    for row in rows:
        claims.setdefault((row["claim"], row["condition"]), {})[row["judge"]] = row
    rules = say.claims()

    def label(claim: str, condition: str) -> str:
        name = rules[claim][0]
        if claim in ("equivalence", "robustness"):
            return say.labelled(name, say.condition(condition))
        # Among several doses of a kind, the claim's name does not say which one was tested.
        conditions = found.config.conditions
        tested = [condition] if condition in conditions else condition.split(" + ")
        kinds = [own.name for own in conditions.values()]
        if {*tested} <= {*conditions} and any(kinds.count(conditions[c].name) > 1 for c in tested):
            return say.labelled(name, say.joined(map(say.condition, tested)))
        return name

    grid = Grid(
        [say("report-verdicts-claim"), *map(say.judge, judges)],
        [
            [label(*key), *(_verdict(by_judge.get(judge), digits, say) for judge in judges)]
            for key, by_judge in claims.items()
        ],
        left=1 + len(judges),
        caption=say("report-verdicts-caption"),
    )
    notes = [
        say(
            "report-verdicts-rule",
            claim=rules[claim][0],
            quantity=rules[claim][1],
            rule=rules[claim][2],
        )
        for claim in dict.fromkeys(claim for claim, _ in claims)
    ]
    amended = found.registrations[0].calls_before or any(
        r.calls_before and r.changes_rules for r in found.registrations
    )
    lead = [
        say("report-verdicts-amended" if amended else "report-verdicts-registered"),
        say("report-verdicts-lead"),
    ]
    return Section("verdicts", [say.joined(lead, "space")], grids=[grid], notes=notes)


def _verdict(row: Row | None, digits: int, say: Words) -> str:
    """The verdict on the first line, then its figures, then why."""
    if row is None:
        return MISSING
    lines = [say.term("verdict", row["verdict"])]
    if row["verdict"] != NOT_TESTED:
        estimate = number(row["estimate"], digits, sign=True)
        lines.append(bracketed(estimate, row["ci_low"], row["ci_high"], digits))
        lines[-1] += "*" * (row["interval"] == "sparse")
        if row["threshold"] and not is_absent(row["threshold"]):
            sign = "±" * (row["claim"] in ("equivalence", "robustness"))
            lines.append(
                say("report-verdicts-threshold", value=sign + number(row["threshold"], digits))
            )
    if row["reason"]:
        lines.append(say.term("reason", row["reason"]))
    for caveat in (row["caveat"], DISAGREE * (row["check"] == DISAGREE)):
        if caveat not in ("", "sparse", "skewed"):  # the star marks those two
            share = percent(row["share_at_limit"])
            lines.append(say(f"report-caveat-{caveat.replace(' ', '-')}", share=share))
    return "\n".join(lines)
