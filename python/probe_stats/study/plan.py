"""What is done and what is next, by step and by the protocol's schedule. Loads no statistics."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from probe_stats.collect.records import now
from probe_stats.core.messages import Message, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Column, Table, View
from probe_stats.study.corpus.freeze import fallbacks_taken
from probe_stats.study.folder.calls import Spend, read_receipts, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.gate_state import gate_states
from probe_stats.study.steps import STEPS, State, walk

_SPEND_SHARE = 0.5
_STATE = Column("state", "status-word")
_STEPS = Table(
    "steps",
    [Column("step", value=lambda row: row["label"]), _STATE, Column("detail", label="")],
    area="status",
)
_SCHEDULE = Table(
    "schedule", [Column("week", "status-week"), Column("question"), _STATE], area="status"
)


@dataclass(frozen=True)
class Step:
    name: str
    state: State
    detail: str = ""
    advice: str = ""  # what to do, if that can be done now

    @property
    def label(self) -> str:
        return words(Message(STEPS[self.name].title)).split("|")[0]


@dataclass(frozen=True)
class Checkpoint:
    """One of the protocol's gates. It is `open` while its question is unsettled and not yet due."""

    week: int
    question: str
    state: Literal["go", "open", "no-go", "fallback taken", "not applicable"]
    advice: str = ""


@dataclass(frozen=True)
class Progress:
    every_step: list[Step]
    checkpoints: list[Checkpoint]
    week: int  # counted from the study's first record
    spend: Spend
    deviations: int

    @property
    def steps(self) -> list[Step]:
        return [step for step in self.every_step if STEPS[step.name].listed]

    @property
    def next(self) -> list[str]:
        return list(dict.fromkeys(step.advice for step in self.every_step if step.advice))

    @property
    def advice(self) -> list[str]:
        """What is next, and the fallbacks that the schedule asks for."""
        return [*self.next, *(point.advice for point in self.checkpoints if point.advice)]

    @property
    def table(self) -> View:
        return _STEPS.of(self.steps)

    @property
    def schedule(self) -> View:
        return _SCHEDULE.of(self.checkpoints)

    def document(self) -> dict[str, Any]:
        return {
            "steps": [*map(asdict, self.steps)],
            "checkpoints": [*map(asdict, self.checkpoints)],
            "week": self.week,
            "spend": asdict(self.spend) | {"total": self.spend.total},
            "deviations": self.deviations,
            "next": self.next,
        }

    def outcome(self) -> Outcome:
        spent, changes = self.spend.line, self.deviations
        summary = Message("status-summary", week=self.week, spent=spent, deviations=changes)
        tables = [self.table, self.schedule] if self.checkpoints else [self.table]
        return Outcome([*tables, summary], next=self.advice, data=self.document())


def progress(study: StudyFolder, week: int | None = None) -> Progress:
    steps = [Step(name, *status) for name, status in walk(study).items()]
    receipts, deviations = read_receipts(study), list(study.deviation_log)
    start = min((own.at for own in (*study.essay_log, *deviations, *receipts[:1])), default=now())
    days = (datetime.fromisoformat(now()) - datetime.fromisoformat(start)).days
    week, spent = week or max(days, 0) // 7 + 1, spend(study, receipts)
    checkpoints = [] if study.config.exploratory else _checkpoints(study, week, spent)
    return Progress(steps, checkpoints, week, spent, len(deviations))


def _checkpoints(study: StudyFolder, week: int, spent: Spend) -> list[Checkpoint]:
    taken, gates = fallbacks_taken(study), {gate.state for gate in gate_states(study)}

    def due(at: int, met: bool, fallback: str, advice: str) -> Checkpoint:
        question = Message(f"status-week-{at}")
        if fallback in taken:
            return Checkpoint(at, question, "fallback taken")
        if fallback == "pairwise" and gates == {"not applicable"}:
            return Checkpoint(at, question, "not applicable")
        # Before its week, a go is final, except that money can still be spent and never comes back.
        is_final = not met if fallback == "budget" else met
        if week <= at and not is_final:
            return Checkpoint(at, question, "open")
        return Checkpoint(at, question, "go" if met else "no-go", "" if met else advice)

    passed = STEPS["gate"].decide(study, True).state == "done"
    return [
        due(4, study.freeze() is not None, "english", Message("status-do-english")),
        due(6, passed, "pairwise", Message("status-do-keep-tuning") if week <= 8 else ""),
        due(8, passed, "pairwise", Message("status-do-pairwise")),
        due(12, spent.total <= _SPEND_SHARE * spent.cap, "budget", Message("status-do-budget")),
    ]
