"""Judges that are reached by file: blind texts go out under codes, and scores come back."""

import base64
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.calls import Call, Receipt, deciding, digest, replaced
from probe_stats.collect.judges.parse import reading
from probe_stats.collect.llm.replies import Reply
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import Column, Table, read_table, write_csv, write_file
from probe_stats.study.folder.calls import open_ledger
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import check_registration
from probe_stats.study.scoring import scores
from probe_stats.study.scoring.slots import Slot, judge_prompts

_CODE = Column(("code", "编号"))
_FAILURE = Column(("failure", "失败原因"), required=False)
_ANSWERS = {"absolute": ("score", "分数", "得分", "总分"), "pairwise": ("winner", "胜者")}


@dataclass(frozen=True)
class Awaited:
    judge: str
    slots: dict[str, Slot]  # by code, in the order of the codes, which tells nothing
    path: Path

    @property
    def advice(self) -> str:
        return Message("judge-awaited", judge=self.judge, n=f"{len(self.slots):,}", path=self.path)


@dataclass(frozen=True)
class ScoreImport:
    recorded: int
    unchanged: int  # on record already
    empty: int
    notes: list[str]  # what is still awaited

    def outcome(self, study: StudyFolder) -> Outcome:
        counts = {"recorded": self.recorded, "unchanged": self.unchanged, "empty": self.empty}
        return Outcome([Message("judge-imported", **counts)], self.notes)


def awaited(
    study: StudyFolder, slots: Sequence[Slot], receipts: Sequence[Receipt]
) -> list[Awaited]:
    found, answered = [], deciding(receipts)
    for name, judge in study.config.judges.items():
        own = [slot for slot in slots if judge.by_file and slot.judge == name]
        if own and (missing := scores.unsettled(study.config, own, receipts)):
            coded = dict(sorted((_code(slot, slot.key in answered), slot) for slot in missing))
            found.append(Awaited(name, coded, study.forms / f"texts-{digest(*coded)[:6]}.csv"))
    return found


def export(study: StudyFolder, slots: Sequence[Slot], receipts: Sequence[Receipt]) -> list[str]:
    """Write a table for each judge that owes scores, and say what to do with it."""
    prompts, batches = judge_prompts(study), awaited(study, slots, receipts)
    for batch in batches:
        # A file of this name has these very codes, and may have been filled in where it lies.
        if batch.path.exists():
            continue
        judge, prompt = study.config.judges[batch.judge], prompts[batch.judge]
        rows = [
            {"code": code, **json.loads(slot.messages(judge, prompt)[0]["content"])}
            for code, slot in batch.slots.items()
        ]
        lines = (json.dumps(row) + "\n" for row in rows)
        write_file(batch.path.with_suffix(".jsonl"), "".join(lines))
        header = [*rows[0], _ANSWERS[study.config.scoring][0], "failure"]
        write_csv(batch.path, header, ([*row.values(), "", ""] for row in rows))
    return [batch.advice for batch in batches]


def import_scores(study: StudyFolder, path: Path) -> ScoreImport:
    """Record a file's scores, all or none. Its codes say whose they are, and if of a pilot."""
    config = study.config
    if not any(judge.by_file for judge in config.judges.values()):
        raise InputError("judge-none-external")
    answer = Column(_ANSWERS[config.scoring])
    table = read_table(path, {"code": _CODE, "score": answer, "failure": _FAILURE})
    plans = {pilot: scores.plan(study, pilot) for pilot in (False, True)}
    slots = [slot for own in plans.values() for slot in own if config.judges[slot.judge].by_file]
    issued = {_code(slot, again): slot for slot in slots for again in (False, True)}
    with open_ledger(study) as ledger:
        new: dict[str, Call] = {}
        unchanged = 0
        asked_again = {
            _code(s, True) for s in scores.unsettled(config, plans[False], ledger.receipts)
        }
        for place, code, call in _calls(study, table, issued):
            recorded = None if code in asked_again else ledger.find(call.key)
            if (old := new.get(call.key) or recorded) is None:
                new[call.key] = call
            elif (old.score, old.winner) == (call.score, call.winner):
                unchanged += 1
            else:
                raise InputError("judge-second-score", place=place)
        pilots = {call.purpose == "pilot" for call in new.values()}
        if False in pilots:
            check_registration(study)
        ledger.revise(*map(replaced, filter(None, map(ledger.find, new))))
        ledger.record(*new.values())
        notes: list[str] = []
        for pilot in sorted(pilots):
            # A pilot may have been limited to some essays, so only `score --pilot` knows its rows.
            if pilot:
                notes.append(Message("judge-pilot-table"))
                continue
            scores.write_scores(study, scores.score_rows(config, plans[False], ledger.receipts))
            notes += export(study, plans[False], ledger.receipts)
    return ScoreImport(len(new), unchanged, len(table.rows) - len(new) - unchanged, notes)


def _code(slot: Slot, again: bool) -> str:
    """It follows from the call, so a score cannot land on a text that was changed later.

    A text that is asked `again` has another, so that its old score cannot be handed in as new.
    """
    parts = (slot.key, sorted(slot.planned_with)) if again else (slot.key,)
    return "X-" + base64.b32encode(bytes.fromhex(digest(*parts))).decode()[:12]


def _calls(
    study: StudyFolder, table: Table, issued: dict[str, Slot]
) -> Iterator[tuple[str, str, Call]]:
    """Each answered row's place, code and record, whose body is a reply like any other."""
    pairwise, cells = study.config.pairwise, table.texts("score")
    answers: Sequence[str | float | None] = (
        [cell or None for cell in cells]
        if pairwise
        else table.numbers("score", Message("judge-mark-failure"))
    )
    prompts = judge_prompts(study)
    rows = zip(table.texts("code"), answers, table.texts("failure"), strict=True)
    for index, (code, answer, failure) in enumerate(rows):
        place, given = table.place(index), quoted(cells[index])
        if (slot := issued.get(code.upper())) is None:
            raise InputError("judge-unknown-code", place=place, code=quoted(code))
        if answer is not None and failure:
            raise InputError("judge-score-and-failure", place=place)
        judge, prompt = study.config.judges[slot.judge], prompts[slot.judge]
        if answer is not None:
            body = json.dumps({"winner" if pairwise else "score": answer}, ensure_ascii=False)
            result = {"body": body, **reading(Reply(text=body), prompt.scale, slot.position)}
            if result.get("failure") and pairwise:
                raise InputError("judge-bad-winner", place=place, given=given)
            if result.get("failure"):
                scale = prompt.scale.span
                raise InputError("judge-off-scale", place=place, given=given, scale=scale)
        elif failure:
            result = {"outcome": "failed", "failure": "declined"}
        else:
            continue
        request = judge.request(slot.messages(judge, prompt))
        yield place, code.upper(), slot.answered(judge, prompt, request=request, **result)
