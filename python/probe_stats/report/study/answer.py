"""What a report opens with: the warnings, the answer and the verdicts."""

from collections import defaultdict
from collections.abc import Iterator

from probe_stats.report.effects import digits_for
from probe_stats.report.preregistration import RULES_ZH, sd_source
from probe_stats.report.study.findings import Findings
from probe_stats.report.study.words import (
    Grid,
    Row,
    Section,
    Words,
    joined,
    percent,
    percent_interval,
    with_best_interval,
)
from probe_stats.report.text import MISSING, interval, is_absent, number, p_value
from probe_stats.stats.checks import DEGENERATE, DISAGREE
from probe_stats.stats.effects import cautions
from probe_stats.stats.effects.design import POOLED, TEACHERS
from probe_stats.stats.effects.verdict_rules import NOT_TESTED, RULES, SUPPORTED

_ALPHA = 0.05


def warnings(found: Findings, say: Words) -> Iterator[str]:
    """Whatever keeps the figures from being read at face value."""
    if found.simulated:
        yield say("warnings.simulated", judges=say.listed(found.simulated))
    if found.model_made:
        steps = [say(f"model_made.{step}") for step in found.model_made]
        yield say("warnings.model_made", steps=say("page.semicolon").join(steps))
    barred = [
        j for j, state in found.gate_states.items() if state not in ("passed", "not applicable")
    ]
    if barred:
        yield say("warnings.gate", judges=say.listed(barred))
    latest = {row["judge"]: row["passed"] for row in found.rows("gate") if row["finished"]}
    failed = [judge for judge in found.config.judges if latest.get(judge) is False]
    if found.pairwise and failed:
        yield say("warnings.gate_pairwise", judges=say.listed(failed))
    if found.disagree:
        yield say("warnings.disagree")
    if not_sent := sum(row["not_sent"] for row in found.rows("lost_calls")):
        yield say("warnings.not_sent", n=not_sent)
    if found.unscored_variants:
        yield say("warnings.unscored", n=found.unscored_variants)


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

    mode = "pairwise" if found.pairwise else "absolute"
    grid = Grid(
        [say("answer.change"), *map(say.judge, judges)],
        [
            [say.condition(name), *(cell(by_cell.get((name, judge))) for judge in judges)]
            for name in config.conditions
        ],
        caption=say(f"answer.caption_{mode}"),
    )
    points = [
        _win_sentence(row, say) if found.pairwise else _sentence(found, row, digits, say)
        for row in main
        if row["judge"] == judges[0]
    ]
    facts = {
        "judge": say.judge(judges[0]),
        "essays": len(found.freeze.essays),
        "repeats": config.repeats,
        "low": config.scale.min,
        "high": config.scale.max,
        "sd": found.freeze.human_sd,
        "source": sd_source(found.freeze.human_sd_source, say.language),
    }
    n = len(found.rows("deviations")) + found.corrected
    notes = [say("answer.deviations", n=n)] if n else []
    if any(cautions.has_sparse_interval(row) for row in main if row["judge"] in judges):
        notes.insert(0, say("answer.sparse_interval"))
    notes += [
        say(f"earlier.{row['change']}", what=say(f"earlier.{row['records']}"), **row)
        for row in found.rows("earlier_scores")
    ]
    if TEACHERS in judges:
        notes = [*_uneven(found, say), *notes]
    return Section("answer", [say(f"answer.lead_{mode}", **facts)], points, [grid], notes=notes)


def _uneven(found: Findings, say: Words) -> Iterator[str]:
    """The pool is the mean of the teachers' effects, however few essays one of them scored."""
    rated: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in found.rows("teacher_ratings"):
        rated[row["judge"]].add((row["essay"], row["condition"]))
    if len(set(map(frozenset, rated.values()))) > 1:
        counts = say.listed([f"{teacher} {len(texts):,}" for teacher, texts in rated.items()])
        yield say("answer.uneven", counts=counts, pool=say.judge(TEACHERS))


def _sentence(found: Findings, row: Row, digits: int, say: Words) -> str:
    low, high = cautions.best_interval(row)
    kind = "gains" if low > 0 else "loses" if high < 0 else "unclear"
    if row["check"] == DEGENERATE:
        kind = "constant"
    parts = [
        say(
            f"answer.{kind}",
            condition=say.condition(row["condition"]),
            size=number(abs(row["estimate"]), digits),
            signed=number(row["estimate"], digits, sign=True),
            interval=interval(low, high, digits),
            sd=number(row["estimate_sd"], sign=True),
        )
    ]
    if kind in ("gains", "loses") and row["p_holm"] >= _ALPHA:
        parts.append(say("answer.not_after_holm", p=p_value(row["p_holm"])))
    key = ("equivalence", row["judge"], row["condition"], SUPPORTED)
    if any(
        key == (v["claim"], v["judge"], v["condition"], v["verdict"])
        for v in found.rows("hypotheses")
    ):
        parts.append(say("answer.small", margin=found.config.hypotheses.equivalence_margin))
    if row["sparse"] is True and 2 * row["n_moved"] < row["n_essays"]:
        parts.append(say("answer.sparse", moved=row["n_moved"], n=row["n_essays"]))
        if not is_absent(chance := row["share_moved_by_chance"]):
            parts.append(say("answer.by_chance", n=round(chance * row["n_essays"])))
    parts += doubts(row, digits, say)
    if cautions.varies_by_task(row):
        parts.append(say("answer.by_task"))
    if row["check"] == DISAGREE:
        parts.append(say("answer.disagree"))
    return say("page.space").join(parts)


def doubts(row: Row, digits: int, say: Words) -> Iterator[str]:
    """Why an effect may be biased."""
    if cautions.is_at_limit(row):
        limit, share = cautions.limit_of(row)
        yield say(f"answer.{limit}", share=percent(share))
    if cautions.lost_pairs_differ(row):
        yield say("answer.lost", adjusted=number(row["estimate_adjusted"], digits, sign=True))


def _win_sentence(row: Row, say: Words) -> str:
    kind = "wins" if row["ci_low"] > 0.5 else "beaten" if row["ci_high"] < 0.5 else "even"
    parts = [
        say(
            f"answer.{kind}",
            condition=say.condition(row["condition"]),
            rate=percent_interval(row["win_rate"], row["ci_low"], row["ci_high"]),
            flips=percent(row["flip_rate"]),
        )
    ]
    if kind != "even" and row["p_holm"] >= _ALPHA:
        parts.append(say("answer.not_after_holm", p=p_value(row["p_holm"])))
    if row["check"] == DISAGREE:
        parts.append(say("answer.disagree"))
    return say("page.space").join(parts)


def verdicts(found: Findings, say: Words) -> Section:
    if found.pairwise:
        return Section("verdicts", [say("verdicts.pairwise")])
    rows, digits = found.rows("hypotheses"), digits_for(found.tables["effects"])
    judges = [judge for judge in judges_of(found) if any(row["judge"] == judge for row in rows)]
    claims: dict[tuple[str, str], dict[str, Row]] = {}
    for row in rows:
        claims.setdefault((row["claim"], row["condition"]), {})[row["judge"]] = row
    rules = _rules(found, say)

    def label(claim: str, condition: str) -> str:
        name = rules[claim][0]
        if claim in ("equivalence", "robustness"):
            return say("verdicts.of", claim=name, condition=say.condition(condition))
        return name

    grid = Grid(
        [say("verdicts.claim"), *map(say.judge, judges)],
        [
            [label(*key), *(_verdict(by_judge.get(judge), digits, say) for judge in judges)]
            for key, by_judge in claims.items()
        ],
        left=1 + len(judges),
        caption=say("verdicts.caption"),
    )
    notes = [
        say("verdicts.rule", claim=rules[claim][0], quantity=rules[claim][1], rule=rules[claim][2])
        for claim in dict.fromkeys(claim for claim, _ in claims)
    ]
    if any(row["interval"] == "sparse" for row in rows):
        notes.insert(0, say("answer.sparse_interval"))
    amended = found.registrations[0].calls_before or any(
        r.calls_before and r.changes_rules for r in found.registrations
    )
    lead = [say("verdicts.amended" if amended else "verdicts.registered"), say("verdicts.lead")]
    return Section("verdicts", [say("page.space").join(lead)], grids=[grid], notes=notes)


def _rules(found: Findings, say: Words) -> dict[str, list[str]]:
    """Each claim's name, quantity and rule. In an English study, connectives stand for idioms."""
    english = {claim: (claim[0].upper() + claim[1:], *rule) for claim, rule in RULES.items()}
    thresholds = found.config.hypotheses.model_dump()
    dense = say("names.idioms" if found.config.language == "zh" else "names.connectives")
    return {
        claim: [part.format(**thresholds).replace(say("names.idioms"), dense) for part in rule]
        for claim, rule in (RULES_ZH if say.language == "zh" else english).items()
    }


def _verdict(row: Row | None, digits: int, say: Words) -> str:
    """The verdict on the first line, then its figures, then why."""
    if row is None:
        return MISSING
    lines = [say.term("verdict", row["verdict"])]
    if row["verdict"] != NOT_TESTED:
        estimate = number(row["estimate"], digits, sign=True)
        lines.append(joined(estimate, row["ci_low"], row["ci_high"], digits))
        if row["threshold"] and not is_absent(row["threshold"]):
            sign = "±" * (row["claim"] in ("equivalence", "robustness"))
            lines[-1] += say("verdicts.threshold", value=sign + number(row["threshold"], digits))
        lines[-1] += "*" * (row["interval"] == "sparse")
    caveat = "" if row["caveat"] in ("sparse", "skewed") else row["caveat"]
    remarks = [row["reason"], caveat, DISAGREE * (row["check"] == DISAGREE)]
    share = percent(row["share_at_limit"])
    return "\n".join([*lines, *(say.term("reason", r).format(share=share) for r in remarks if r)])
