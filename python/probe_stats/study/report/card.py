"""The card: whether a grader can be trusted, on one sheet, for a reader with no statistics."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from probe_stats.core.output.parts import Plot, Report, Section, compose
from probe_stats.core.output.table import Column, Row, Table, figure
from probe_stats.core.output.text import (
    interval,
    is_absent,
    number,
    paragraph,
    shortened,
    terminal_table,
)
from probe_stats.effects.trust.groups import SMALLEST_GROUP
from probe_stats.effects.trust.measures import widened
from probe_stats.effects.trust.rules import (
    FAILED,
    MASKED,
    PASSED,
    TOO_FEW,
    UNKNOWN,
    mirrored,
    together,
)
from probe_stats.study.report.answer import warnings
from probe_stats.study.report.figures import gains_plot
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.grading import grading_warnings
from probe_stats.study.report.words import Words
from probe_stats.study.results.card import grade_cuts

# Each question, and the measures that answer it.
_QUESTIONS = {
    "grading": ("flat", "agreement"),
    "repeat": ("repeat",),
    "damage": ("damage", "layout"),
    "gain": ("largest",),
    "group": ("group",),
}
ANSWERS = {PASSED: "card-cleared", FAILED: "card-not-trusted"}
_LONGEST_NAME = 30


def describe_card(found: Findings, say: Words) -> Report:
    """Of the first judge. Each other has a line."""
    scored = {row["judge"] for row in found.rows("card")}
    card, *others = (_Card(found, say, name) for name in found.config.judges if name in scored)
    sections = [card.answer(), *card.questions()]
    sections += [_other_judges(card, others)] if others else []
    sections[-1].notes.append(card.small_print())
    in_its_words = {say("probe-exploratory"), *grading_warnings(found, say)}
    banners = [text for text in warnings(found, say) if text not in in_its_words]
    if (judge := found.config.judges[card.judge]).role == "baseline":
        banners.append(say("card-baseline", judge=card.judge, kind=judge.provider))
    banners.append(say("card-exploratory"))
    title = say("card-title", judge=card.judge)
    return replace(compose(title, {"": sections}, say.language, banners, say.mark), sheet=True)


def sentences(card: Report) -> Iterator[str]:
    """For the terminal: all of it but the banners and the figure."""
    yield card.title
    for section in card.sections:
        yield "\n".join(map(paragraph, [section.title, *section.lead]))
        for grid in section.grids:  # on its side, since a prompt's figures would not fit a line
            header, *rows = zip(grid.header, *grid.rows, strict=True)
            yield f"{paragraph(grid.title)}\n{terminal_table(header, rows)}"
        yield from section.notes


class _Card:
    """One judge's rows, in words."""

    def __init__(self, found: Findings, say: Words, judge: str) -> None:
        self.found, self.say, self.judge = found, say, judge
        self.n_essays = len(found.freeze.essays) + found.reserves
        self.margin = found.config.hypotheses.equivalence_margin * found.freeze.human_sd
        self.digits = max(1, 1 - math.floor(math.log10(2 * self.margin)))
        asked = (name for name in _QUESTIONS if name != "group" or found.config.by)
        self.verdicts = {
            name: together(row["verdict"] for row in self.rows(*_QUESTIONS[name])) for name in asked
        }

    def rows(self, *measures: str) -> list[Row]:
        rows = self.found.rows("card")
        return [row for row in rows if row["judge"] == self.judge and row["measure"] in measures]

    def headline(self) -> tuple[str, list[int]]:
        """The overall verdict, and the numbers of the questions that decide it."""
        worst, found = together(self.verdicts.values()), self.found
        decisive = {FAILED} if worst == FAILED else {*self.verdicts.values()} - {PASSED}
        numbers = [n for n, own in enumerate(self.verdicts.values(), 1) if own in decisive]
        is_unfinished = any(row["not_sent"] for row in found.rows("lost_calls"))
        is_doubtful = found.disagree or is_unfinished or found.unscored_variants
        return UNKNOWN if worst == PASSED and is_doubtful else worst, numbers

    def overall(self) -> tuple[str, str]:
        """In a few words, and why."""
        verdict, numbers = self.headline()
        why = self.say("card-why", verdict=verdict, numbers=numbers, n=len(numbers))
        if verdict != PASSED and not numbers:
            why = self.say("card-why-doubtful")
        return self.say(ANSWERS.get(verdict, "card-open")), why

    def answer(self) -> Section:
        scale, (title, why) = self.found.config.scale, self.overall()
        tried = self.say("card-tried", n=self.n_essays, low=scale.min, high=scale.max)
        return Section("answer", [self.say.joined([why, tried], "space")], title=title)

    def questions(self) -> Iterator[Section]:
        for place, (name, verdict) in enumerate(self.verdicts.items(), 1):
            said = [*getattr(self, f"_{name}")(), *self._why_open(name, verdict)]
            code = f"card-{name}-{verdict}" if verdict in ANSWERS else "card-unsettled"
            question, answer = self.say(f"card-{name}-question"), self.say(code, verdict=verdict)
            title = self.say("card-heading", n=place, question=question, answer=answer)
            charts = self._figure() if name == "gain" else []
            yield Section(name, [self.say.joined(said, "space")], charts=charts, title=title)

    def small_print(self) -> str:
        return self.say("card-small-print", margin=number(self.margin, self.digits))

    def _why_open(self, name: str, verdict: str) -> Iterator[str]:
        rows = [row for row in self.rows(*_QUESTIONS[name]) if row["verdict"] == verdict]
        if verdict == TOO_FEW:
            yield self.say("card-too-few", n=int(max(row["n_needed"] for row in rows)))
            controls = self.found.config.controls
            if any(r["condition"] in controls and r["n_essays"] < self.n_essays for r in rows):
                yield self.say("card-few-controls")
        elif verdict == MASKED:
            yield self.say(f"card-{name}-masked")
        elif verdict not in (*ANSWERS, UNKNOWN):
            yield self.say(f"card-why-{verdict}")

    def _size(self, row: Row, form: str = ".*f", sign: float = 1) -> dict[str, str]:
        """A figure and its range, for a sentence. With `sign` -1, a loss is given as its size."""
        size, *ends = (sign * row[name] for name in ("estimate", "ci_low", "ci_high"))
        low, high = (figure(end, form.lstrip("+"), self.digits) for end in sorted(ends))
        known = "" if is_absent(ends[0]) else self.say("card-range", low=low, high=high)
        return {"size": figure(size, form, self.digits), "range": known}

    def _grading(self) -> Iterator[str]:
        if self.rows("flat"):
            yield self.say("card-flat")
        (row,), leniency = self.rows("agreement"), self.rows("leniency")
        if row["verdict"] == UNKNOWN:
            yield self.say("card-no-marks")
            return
        about = {"n": int(row["n_essays"]), "limit": row["limit"], **self._size(row, ".2f")}
        yield self.say("card-agreement" if leniency else "card-agreement-order", **about)
        for row in leniency:
            if sign := _sign(row):
                code = "card-kinder" if sign > 0 else "card-harsher"
                yield self.say(code, **self._size(row, sign=sign))
            else:
                yield self.say("card-level", **self._size(row, "+.*f"))

    def _repeat(self) -> Iterator[str]:
        (row,) = self.rows("repeat")
        if row["verdict"] == UNKNOWN:
            yield self.say("card-once")
            return
        n, limit = int(row["n_essays"]), number(row["limit"], self.digits)
        same = n - int(row["n_moved"])
        yield self.say("card-repeats", n=n, same=same, limit=limit, **self._size(row))

    def _damage(self) -> Iterator[str]:
        for row in self.rows(*_QUESTIONS["damage"]):
            if row["verdict"] == UNKNOWN:
                text = self.say("card-not-tried")
            elif row["measure"] == "layout" and row["verdict"] == PASSED:
                continue
            else:
                code = "card-layout" if row["measure"] == "layout" else "card-noticed"
                verdict = {} if row["measure"] == "layout" else {"verdict": row["verdict"]}
                text = self.say(code, **verdict, **self._size(row, "+.*f"))
            name = row["condition"]
            label = self.say.condition(name) if name else self.say("card-controls")
            yield self.say.labelled(label, text)
        tried = {row["condition"] for row in self.rows("damage")}
        for name, control in self.found.config.controls.items():
            if control.kind == "off-topic" and name not in tried:
                yield self.say.labelled(self.say.condition(name), self.say("card-no-topics"))

    def _gain(self) -> Iterator[str]:
        (best,), tried = self.rows("largest"), self.rows("gain")
        if tried:
            trick = self.say.condition(best["condition"])
            yield self.say("card-largest", n=len(tried), trick=trick, **self._size(best, "+.*f"))
        for row in self.rows("grades"):
            counts = {name: int(row[f"n_{name}"]) for name in ("essays", "up", "down")}
            cuts = grade_cuts(self.found.config)
            yield self.say("card-grades", cuts=cuts, **counts, **self._size(row, ".0%"))
            if (chance := row["share_by_chance"] * row["n_essays"]) >= 0.5:
                yield self.say("card-by-chance", n=math.floor(chance + 0.500001))
        if works := [self.say.condition(r["condition"]) for r in tried if r["verdict"]]:
            yield self.say("card-works", tricks=self.say.joined(works, "semicolon"))
        if best["verdict"] == UNKNOWN:
            yield self.say("card-tricks-missing")

    def _group(self) -> Iterator[str]:
        rows, column = self.rows("group"), shortened(self.found.config.by or "", _LONGEST_NAME)
        if rows[0]["verdict"] == UNKNOWN:
            yield self.say("card-no-groups", column=column, n=SMALLEST_GROUP)
            return
        if not (known := [row for row in rows if not is_absent(row["estimate"])]):
            return
        failed = [row for row in known if row["verdict"] == FAILED]
        # Two groups mirror each other, and the one that gets less is named.
        row = max(failed or known, key=lambda r: (round(abs(r["estimate"]), 6), -r["estimate"]))
        about = {"column": column, "groups": len(rows), "n": int(row["n_essays"])}
        group = shortened(row["group"], _LONGEST_NAME)
        yield self.say("card-groups", group=group, **about, **self._size(row, "+.*f"))
        if len(rows) > 2 and len(failed) > 1:
            yield self.say("card-more-groups", n=len(failed) - 1)
        if left_out := self.n_essays - int(sum(own["n_essays"] for own in rows)):
            yield self.say("card-left-out", n=left_out, fewest=SMALLEST_GROUP)

    def _figure(self) -> list[Plot]:
        say, rows = self.say, self.rows("gain") + self.rows("damage")
        if not (rows := [row for row in rows if not is_absent(row["estimate"])]):
            return []
        plot = partial(gains_plot, rows, self.digits, say("card-axis"), say)
        return [Plot(plot, say("card-figure"))]

    def changes(self, prompts: int) -> Iterator[str]:
        """What its own prompt changed, where that is shown, allowing for all the `prompts`."""
        say, tricks = self.say, {row["condition"] for row in self.rows("gain")}
        for row in self.rows("agreement change"):
            yield say("card-agreement-change", sign=_sign(row, prompts) + 1)
        rows = [row for row in self.rows("change") if row["condition"] in tricks]
        signs = {row["condition"]: _sign(row, prompts * len(rows)) for row in rows}
        for sign, code in ((-1, "card-gains-less"), (1, "card-gains-more")):
            if names := [say.condition(name) for name in signs if signs[name] == sign]:
                yield say(code, tricks=say.joined(names, "semicolon"))
        if rows and not any(signs.values()):
            yield say("card-gains-same")


def _other_judges(first: _Card, others: list[_Card]) -> Section:
    """A line for each, and a table of what each prompt changed."""
    say, config, lines = first.say, first.found.config, []

    def name(card: _Card) -> str:
        return card.judge.removeprefix(f"{first.judge}+")

    for card in others:
        answer, why = card.overall()
        said = [*card.changes(len(others)), say("card-overall", answer=answer, why=why)]
        lines.append(say.labelled(name(card), say.joined(said, "space")))
    rows = [
        {"prompt": name(card), **{f"of {row['condition']}": row for row in own}}
        for card in others
        if (own := card.rows("agreement change", "change"))
    ]

    def cell(digits: int, own: Row, _: Row) -> str:
        size = number(own["estimate"], digits, sign=True)
        return f"{size}\n{interval(own['ci_low'], own['ci_high'], digits)}"

    columns = [
        Column("prompt", label="card-prompt"),
        Column("of ", partial(cell, 2), label="card-agreement-column", hide="empty"),
        *(
            Column(f"of {own}", partial(cell, first.digits), label=say.condition(own), hide="empty")
            for own in config.probes
        ),
    ]
    grid = say.table(Table("card", columns), rows, title="card-changes")
    title = say("card-prompts-question" if rows else "card-other-judges")
    return Section("prompts", lines, grids=[grid], title=title)


def _sign(row: Row, among: int = 1) -> int:
    """0 unless the interval excludes 0, once it allows for being one `among` several."""
    up, down = (widened(r, among) if among > 1 else r["ci_low"] for r in (row, mirrored(row)))
    return int(up > 0) - int(down > 0)
