"""Read the replies on record by today's rules. No call is made, and no record is changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from probe_stats.collect import calls
from probe_stats.collect.calls import READER, Reading, Receipt
from probe_stats.collect.judges import outage
from probe_stats.collect.judges.answer import HALF_WIDTH
from probe_stats.collect.judges.parse import in_digits, reading, reparse
from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.collect.llm.replies import ACTIONS
from probe_stats.collect.records import is_withheld
from probe_stats.collect.registry import JUDGES
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, joined
from probe_stats.study.folder.calls import read_receipts, reading_log
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.study_folder import StudyFolder

_STOPPED = re.compile(r'"finish_reason":\s*"stop"')
_PLAIN = re.compile(r"\s*\{[^{}<>\[\]]*\}\s*")  # one flat object, which every reader takes alike


def _could_give(call: Receipt, text: str) -> bool:
    """Whether an earlier reader could have found the recorded result in this reply."""
    if (recorded := call.winner or call.score) is None:
        return True
    if _PLAIN.fullmatch(text) and (today := reparse(call)) is not None:
        return today == recorded
    stated = re.findall(r"[0-9]+(?:\.[0-9]+)?", in_digits(text.translate(HALF_WIDTH)))
    return call.score is None or abs(call.score) in map(float, stated) or reparse(call) == recorded


def misread(receipts: Iterable[Receipt]) -> list[Receipt]:
    """The calls whose recorded score or winner does not come from their raw body."""
    judged = (r for r in receipts if (r.requested_model or r.body) and _is_readable(r))
    return [call for call in judged if call.purpose in calls.JUDGED and not _follows(call)]


def _is_readable(call: Receipt) -> bool:
    return call.provider in JUDGES.kinds and not is_withheld(call.body)


def _follows(call: Receipt) -> bool:
    if call.reader < READER and not call.probabilities:
        return _could_give(call, JUDGES.kinds[call.provider].read(call).text)
    recorded = call.winner or call.score
    return (recorded is None and not call.settled) or reparse(call) == recorded


def read_today(receipts: Sequence[Receipt]) -> list[Receipt]:
    return calls.as_read(receipts, (new for _, new in _changes(receipts)))


def with_outages(receipts: Sequence[Receipt]) -> list[Receipt]:
    """With the calls that were lost to an outage open again, as the next run will find them."""
    return calls.as_read(receipts, map(outage.reopened, outage.lost(receipts)))


def reread(study: StudyFolder, listener: Listener = SILENT) -> None:
    """Record each reading that differs. A change to the study's scores is a deviation."""
    if wrong := misread(receipts := read_receipts(study)):
        call = [wrong[0].essay, wrong[0].condition, wrong[0].judge]
        raise InputError("call-misread", n=len(wrong), id=wrong[0].id, call=call)
    changes = list(_changes(receipts))
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for old, new in changes:
        if "ok" in (old.outcome, new.outcome):
            how = "gained" if old.failure else "lost" if new.failure else "changed"
            counts[old.purpose, old.judge][how] += 1
    lines = {
        (purpose, judge): Message(
            "call-reread-counts",
            judge=judge,
            purpose=purpose,
            gained=n["gained"],
            changed=n["changed"],
            lost=n["lost"],
        )
        for (purpose, judge), n in sorted(counts.items())
    }
    reason = Message("call-reread")
    # First, so that a kill in between cannot leave a change without its deviation.
    if registered := [line for (p, _), line in lines.items() if p in ("score", "gate")]:
        study.deviation_log.append(Deviation(kind="reread", reason=reason, changes=[*registered]))
    readings = [new for _, new in changes]
    lost = outage.lost(calls.as_read(receipts, readings))
    reading_log(study).append(*readings, *map(outage.reopened, lost))
    if lines:
        again = [Message("call-reread-gate")] if any(p == "gate" for p, _ in lines) else []
        listener.notify(joined([reason, *lines.values(), *again], "line"))


def _changes(receipts: Sequence[Receipt]) -> Iterator[tuple[Receipt, Reading]]:
    """For each question, the attempt that was used; without one, the first that can be used now."""
    decided = calls.deciding(receipts)
    for old in receipts:
        last = decided.get(old.key)
        if last is None or (last.outcome == "ok" and old is not last) or not (new := _read(old)):
            continue
        differs = (new.outcome, new.score, new.winner) != (old.outcome, old.score, old.winner)
        if differs and (old is last or new.outcome == "ok"):
            del decided[old.key]
            yield old, new


def _read(old: Receipt) -> Reading | None:
    """None unless today's reader settles the question, from the body alone."""
    if old.reader >= READER or old.failure == "model-changed" or old.probabilities is not None:
        return None
    if old.purpose not in (*calls.JUDGED, "rewrite") or not old.body or not _is_readable(old):
        return None
    now = JUDGES.kinds[old.provider].read(old)
    if now.failure and ACTIONS[now.failure] != "failed":
        return None
    fields = {"failure": now.failure}
    if not now.failure:
        # A time-out is not in the body, and a record that was edited is for `verify` to name.
        seems_cut = old.failure == "incomplete" and not _STOPPED.search(old.body)
        if not (old.settled or seems_cut) or not _could_give(old, now.text):
            return None
        if old.purpose != "rewrite":
            fields = reading(now, old.scale, old.variant_position)
    outcome = "failed" if fields.get("failure") else "ok"
    return Reading.model_validate({"id": old.id, "reader": READER, "outcome": outcome, **fields})
