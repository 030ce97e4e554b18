"""A study's findings in a few lines, for the steps that analyse it."""

from dataclasses import replace
from pathlib import Path

from probe_stats.core.errors import EXIT_DISAGREE
from probe_stats.core.messages import Message, current_language
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.parts import Report
from probe_stats.core.output.table import View
from probe_stats.effects.fit.cautions import judges_differ
from probe_stats.effects.fit.design import POOLED
from probe_stats.effects.fit.tables import EFFECTS, effects_view, shown, verdicts_view
from probe_stats.effects.pairwise.tables import pairwise_views
from probe_stats.study.folder.config import ORIGINAL
from probe_stats.study.report.answer import warnings
from probe_stats.study.report.card import sentences
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.teachers import teacher_sentences
from probe_stats.study.report.words import Words
from probe_stats.study.results.files import CARD, CARD_IN_WORD

_BRIEF = EFFECTS.only("condition", "n_essays", "estimate", "check")


def cautions(found: Findings) -> Outcome:
    outcome = Outcome(warnings=[*warnings(found, Words(found.config, current_language()))])
    if found.disagree:
        outcome.error, outcome.status = Message("analyze-disagree"), EXIT_DISAGREE
    return outcome


def in_brief(found: Findings, report: Path) -> Outcome:
    files: dict[Path, str] = {report: Message("analyze-report")}
    return Outcome([_gains(found, found.judges[:1])], files=files) + cautions(found)


def in_full(found: Findings, report: Path) -> Outcome:
    """The pool or the first judge in full, the others in brief, and where the rest is."""
    outcome, effects, (first, *others) = Outcome(), found.tables["effects"], found.judges
    if found.pairwise:
        outcome.said += pairwise_views(effects, found.tables["position"])
    else:
        own = effects[effects["judge"] == first]
        outcome.said.append(effects_view(own, ORIGINAL, found.freeze.human_sd))
        if others:
            outcome.said.append(_gains(found, others))
        if verdicts := [row for row in found.rows("hypotheses") if row["judge"] == first]:
            outcome.said.append(verdicts_view(verdicts))
        outcome.said += _hidden_by_the_pool(found)
    if found.rows("teacher_ratings"):
        outcome.said += teacher_sentences(found, Words(found.config, current_language()))
    outcome.files[report] = Message("analyze-report")
    outcome.files[report.with_suffix(".docx")] = Message("analyze-word")
    outcome.files[report.with_name("tables.xlsx")] = Message("analyze-tables")
    about = {"simulated": found.config.simulated, "gate_states": found.gate_states}
    outcome.data = {**found.tables, **about, "notes": found.notes, "report": str(report)}
    return outcome + cautions(found)


def on_a_card(found: Findings, card: Report, report: Path) -> Outcome:
    """The card's own sentences, in its language."""
    files: dict[Path, str] = {
        report.with_name(CARD): Message("card-file"),
        report.with_name(CARD_IN_WORD): Message("card-word-file"),
        report: Message("analyze-report"),
    }
    said: list[str | View] = [*sentences(card)]
    return replace(in_full(found, report), said=said, files=files, warnings=card.banners)


def _gains(found: Findings, judges: list[str]) -> View:
    effects = found.tables["effects"]
    is_shown = effects["judge"].isin(judges) & effects["condition"].isin(found.config.conditions)
    return shown(_BRIEF, effects[is_shown])


def _hidden_by_the_pool(found: Findings) -> list[str]:
    pooled = found.effects_of(POOLED).items()
    apart = [name for name, row in pooled if name in found.config.probes and judges_differ(row)]
    return [Message("analyze-judges-differ", conditions=apart)] if apart else []
