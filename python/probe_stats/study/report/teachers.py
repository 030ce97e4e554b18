"""The teachers: beside the judges, beside each other, and on texts that they had seen before."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from probe_stats.core.output.parts import Plot, Section
from probe_stats.core.output.table import Row
from probe_stats.core.output.text import is_absent, number
from probe_stats.effects.agreement.teachers import is_mixed
from probe_stats.effects.fit.cautions import direction
from probe_stats.effects.fit.design import TEACHERS
from probe_stats.effects.fit.tables import EFFECTS
from probe_stats.study.report import tables
from probe_stats.study.report.answer import judges_apart
from probe_stats.study.report.figures import estimate_of, pairs_plot
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.grading import grading_sentence
from probe_stats.study.report.words import Words, bracketed

_ALPHA = 0.05
# In the order of the sentences.
_WAYS = ("mixed", "opposite", "same", "judge-only", "teachers-only", "neither")


def people(found: Findings, say: Words) -> Section:
    """For the first page."""
    points = [*teacher_sentences(found, say), grading_sentence(found, say)]
    return Section("people", points=[*filter(None, points)], notes=[*_uneven(found, say)])


def teacher_sentences(found: Findings, say: Words) -> Iterator[str]:
    if not found.rows("teacher_ratings"):
        yield say("report-teachers-none")
        return
    yield say.joined(_against_judges(found, say), "space")
    for row in _effects(found):
        if row["judge"] == TEACHERS and (apart := judges_apart(found, row, say)):
            yield say.labelled(say.condition(row["condition"]), apart)
    known = [row for row in found.rows("teacher_agreement") if not is_absent(row["qwk"])]
    if not known:
        yield say("report-teachers-no-agreement")
        return
    row = min(known, key=lambda row: row["qwk"])
    names = {name: row[name] for name in ("teacher", "other")}
    level = say("report-grading-level", level=tables.qwk_level(row))
    code = "report-teachers-between" if len(known) == 1 else "report-teachers-least"
    qwk = bracketed(number(row["qwk"]), row["ci_low"], row["ci_high"])
    yield say(code, **names, level=level, qwk=qwk, n=row["n_essays"])


def _effects(found: Findings) -> list[Row]:
    return found.rows("teacher_effects" if found.pairwise else "effects")


def _signs(found: Findings) -> dict[str, list[int]]:
    """By condition: the sign that is shown for the judge, the teachers, and their difference."""
    judge = found.judges[0]
    if not found.pairwise:
        return {
            row["condition"]: [
                direction(row, f"{who}_") for who in ("judge", "teachers", "difference")
            ]
            for row in found.rows("teacher_comparison")
            if row["judge"] == judge
        }
    is_alone = len({row["judge"] for row in found.rows("teacher_ratings")}) == 1
    effects = (row for row in found.rows("teacher_effects") if is_alone or row["judge"] == TEACHERS)
    theirs = {row["condition"]: direction(row) for row in effects}
    return {
        name: [direction(row, level=0.5), theirs[name], 0]
        for name, row in found.effects_of(judge).items()
        if name in theirs
    }


def _against_judges(found: Findings, say: Words) -> Iterator[str]:
    ways, apart = defaultdict(list), []
    for condition, (judge, theirs, difference) in _signs(found).items():
        assert found.design is not None
        if any(is_mixed(found.design, _effects(found), p, condition) for p in found.design.pools):
            way = "mixed"
        elif judge and theirs:
            way = "same" if judge == theirs else "opposite"
        else:
            way = "judge-only" if judge else "teachers-only" if theirs else "neither"
        ways[way].append(name := say("report-quoted", text=say.condition(condition)))
        apart += [name] * bool(difference)
    if not (ways and found.pairwise):  # a win rate is that of all the essays
        yield say("report-teachers-shared" if ways else "report-teachers-few")
    for way in filter(ways.get, _WAYS):
        yield say(f"report-teachers-way-{way}", conditions=ways[way])
    if apart:
        yield say("report-teachers-apart", conditions=apart)


def _uneven(found: Findings, say: Words) -> Iterator[str]:
    rated: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in found.rows("teacher_ratings"):
        rated[row["judge"]].add((row["essay"], row["condition"]))
    if len(set(map(frozenset, rated.values()))) > 1:
        counts = [f"{teacher} {len(texts):,}" for teacher, texts in rated.items()]
        where = say("report-teachers-title" if found.pairwise else "report-engines-title")
        yield say("report-teachers-uneven", counts=counts, section=where)


def teachers(found: Findings, say: Words) -> Section:
    if not (ratings := found.rows("teacher_ratings")):
        return Section("teachers", [say("report-teachers-none")])
    counts = {name: len({row[name] for row in ratings}) for name in ("judge", "essay")}
    lead = [
        *[say("report-teachers-model-labelled")] * ("ratings" in found.model_made),
        say(
            "report-teachers-lead", teachers=counts["judge"], essays=counts["essay"], n=len(ratings)
        ),
    ]
    order = [*found.judges, *found.config.judges]
    rows = sorted(found.rows("teacher_comparison"), key=lambda row: order.index(row["judge"]))
    grids = [
        say.table(tables.TEACHER_COMPARISON, rows, digits=found.digits),
        say.table(tables.TEACHER_AGREEMENT, found.rows("teacher_agreement")),
    ]
    charts = []
    if rows:
        pairs = ((row, (estimate_of(row, "judge_"), estimate_of(row, "teachers_"))) for row in rows)
        lines = [(say.judge(row["judge"]), say.condition(row["condition"]), p) for row, p in pairs]
        *names, axis = say("report-teachers-figure-labels").split("|")
        plot = partial(pairs_plot, lines, names, axis, say.mark)
        charts.append(Plot(plot, say("report-teacher-comparison-table")))
    if own := found.rows("teacher_effects"):
        lead.append(say("report-teachers-pairwise"))
        places = list(found.config.conditions)
        own.sort(key=lambda r: (r["judge"] == TEACHERS, r["judge"], places.index(r["condition"])))
        grids.append(say.table(EFFECTS, own, note="report-engines-caption"))
    return Section("teachers", lead, grids=grids, charts=charts)


def seen_before(found: Findings, say: Words) -> Section:
    if not (ratings := found.rows("teacher_ratings")):
        return Section("seen_before")
    if not (seen := sum(row["seen_before"] for row in ratings)):
        return Section("seen_before", [say("report-seen-before-none")])
    rows = found.rows("seen_before")
    tested = [row for row in rows if not is_absent(row["p_holm"])]
    differ = [say.condition(row["condition"]) for row in tested if row["p_holm"] < _ALPHA]
    if differ:
        finding = say("report-seen-before-differ", conditions=differ)
    else:
        finding = say("report-seen-before-alike" if tested else "report-seen-before-few")
    lead = [say("report-seen-before-lead", seen=seen, n=len(ratings)), finding]
    return Section("seen_before", lead, grids=[say.table(tables.SEEN_BEFORE, rows)])
