"""The record of the gate, and where each judge stands. Light enough for `status`."""

from dataclasses import dataclass
from typing import Literal

from probe_stats._version import METHOD
from probe_stats.collect.calls import digest
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.judges.prompts import Prompt, load_prompt
from probe_stats.collect.log import Log
from probe_stats.collect.records import Record
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message, Stored, joined
from probe_stats.study.corpus.entries import ASAP_SCALES
from probe_stats.study.folder.study_folder import StudyFolder, StudyLog
from probe_stats.study.scoring.asap import Split, reference_qwk
from probe_stats.study.scoring.slots import setup_hash

State = Literal["passed", "failed", "changed", "not run", "not applicable"]
CLEARED = ("passed", "not applicable")  # a judge in these states may score


class Attempt(Record):
    """gate.jsonl, keyed by `id`. It needs no other file, so a copy carries a pass to a new study.

    It is written before its calls, which fixes the reference, and again with the result.
    """

    id: str
    judge: str
    split: Split
    pipeline: str  # hash of the judge's settings and the template
    setup: str  # hash of those, the rubric and the scale
    essay_set: int
    essays: list[str]
    reference: float
    requested_model: str
    method: int = METHOD  # the version of the statistical methods
    returned_model: str = ""
    finished: bool = False
    n_essays: int = 0  # with a readable score
    failures: dict[str, int] = {}
    qwk: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    correlation: float | None = None
    smd: float | None = None
    passed: bool = False  # never on the development split
    borderline: bool = False
    reason: Stored = Message("gate-unfinished")


@dataclass(frozen=True)
class JudgeGate:
    judge: str
    state: State
    attempt: Attempt | None = None  # the one that decides

    @property
    def summary(self) -> str:
        return Message("record-gate-state", judge=self.judge, state=self.state)


def gate_log(study: StudyFolder) -> Log[Attempt]:
    return StudyLog(study, "gate.jsonl", Attempt)


def gate_prompt(study: StudyFolder, judge: Judge | None = None) -> Prompt:
    """A judge's own template passes the gate with it. The rubric is always ASAP's."""
    essay_set, own = study.config.gate.essay_set, judge.template if judge else None
    rubric, scale = f"asap-{essay_set}", ASAP_SCALES[essay_set]
    return load_prompt(study.prompt, "scoring", rubric, scale, own, any_rubric=True)


def pipeline_hash(judge: Judge, prompt: Prompt) -> str:
    return digest(judge.identity(), prompt.template)


def attempts(study: StudyFolder, split: Split = "held-out") -> list[Attempt]:
    """Every attempt, finished or not, of every judge there has been; oldest first."""
    return list({a.id: a for a in gate_log(study) if a.split == split}.values())


def gate_essays(study: StudyFolder) -> set[str]:
    """The ids of the ASAP essays that either split has used."""
    return {name for attempt in gate_log(study) for name in attempt.essays}


def gate_states(study: StudyFolder) -> list[JudgeGate]:
    """For each judge, the latest verdict on the settings, prompt and reference as they stand."""
    config = study.config
    finished = [a for a in gate_log(study) if a.split == "held-out" and a.finished]
    states = []
    for name, judge in config.judges.items():
        if not judge.gated or config.pairwise or config.exploratory:
            states.append(JudgeGate(name, "not applicable"))
        elif not (own := [attempt for attempt in finished if attempt.judge == name]):
            states.append(JudgeGate(name, "not run"))
        else:
            prompt = gate_prompt(study, judge)
            terms = pipeline_hash(judge, prompt), config.gate.essay_set, reference_qwk(config.gate)
            valid = [a for a in own if (a.pipeline, a.essay_set, a.reference) == terms]
            valid = [a for a in valid if a.setup == setup_hash(study, judge, prompt)]
            if valid:
                last = valid[-1]
                states.append(JudgeGate(name, "passed" if last.passed else "failed", last))
            else:
                states.append(JudgeGate(name, "changed"))
    return states


def check_gate(study: StudyFolder) -> dict[str, str]:
    """Stop unless every judge may score. Returns the model that passed under each name."""
    states = gate_states(study)
    if barred := [gate for gate in states if gate.state not in CLEARED]:
        why = [Message(f"gate-barred-{g.state.replace(' ', '-')}", judge=g.judge) for g in barred]
        raise Stopped(joined([*why, Message("gate-take")], "line"))
    return {gate.judge: gate.attempt.returned_model for gate in states if gate.attempt}
