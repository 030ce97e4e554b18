"""A few fixed texts, scored at the start and the end of each run, show if a judge has changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from probe_stats.collect.calls import Receipt, digest
from probe_stats.core.messages import Message
from probe_stats.effects.drift import drift_p_value, is_drift
from probe_stats.study.folder.config import Config
from probe_stats.study.scoring.slots import Slot

REPEATS = 3
_WINS = {"variant": 1, "tie": 0.5, "original": 0}


def drift_slots(
    config: Config, slots: Sequence[Slot], pending: Iterable[Slot], receipts: Sequence[Receipt]
) -> tuple[list[Slot], list[Slot]]:
    """The next run's first and last calls, for each judge that it will call.

    A key is RUN/MOMENT/REPEAT/ and the key of the design's call that asks the same.
    """
    start: list[Slot] = []
    end: list[Slot] = []
    for name in dict.fromkeys(slot.judge for slot in pending):
        if not config.judges[name].is_called:
            continue
        earlier = [r.key.split("/") for r in receipts if (r.purpose, r.judge) == ("drift", name)]
        run, used = 1 + max((int(k[0]) for k in earlier), default=0), {k[3] for k in earlier}
        own = [s for s in slots if s.judge == name and s.repeat == 1]
        own = [s for s in own if s.position == "first" or s.version.variant is None]
        own.sort(key=lambda s: (s.key not in used, digest(config.seed, "drift", s.key)))
        for moment, check in (("start", start), ("end", end)):
            check += [
                slot._replace(key=f"{run}/{moment}/{n}/{slot.key}", purpose="drift", repeat=n)
                for slot in own[: config.drift_texts]
                for n in range(1, REPEATS + 1)
            ]
    return start, end


def drift_rows(slots: Sequence[Slot], receipts: Iterable[Receipt]) -> list[dict[str, Any]]:
    """A row for each check of the judges as they are now set up."""
    keys = {slot.key for slot in slots}
    calls = defaultdict(list)
    for call in receipts:
        if call.purpose == "drift" and call.outcome == "ok" and call.key.split("/")[3] in keys:
            calls[call.judge].append(call)
    judges = dict.fromkeys(slot.judge for slot in slots)
    return [row for judge in judges for row in _checks(judge, calls[judge])]


def _checks(judge: str, calls: Sequence[Receipt]) -> Iterator[dict[str, Any]]:
    checks: dict[tuple[str, str, str], dict[str, list[float]]] = {}
    times: dict[tuple[str, str], str] = {}
    for call in calls:
        run, moment, _, text = call.key.split("/")
        check = checks.setdefault((run, moment, times.setdefault((run, moment), call.at)), {})
        check.setdefault(text, []).append(_WINS[call.winner] if call.winner else call.score or 0)
    # Each text is compared with the first check that has all its repeats: one may be cut short.
    first: dict[str, list[float]] = {}
    compared = []
    for check in checks.values():
        compared.append([(first[text], check[text]) for text in sorted(check) if text in first])
        first = {text: own for text, own in check.items() if len(own) == REPEATS} | first
    for ((run, moment, at), check), pairs in zip(checks.items(), compared, strict=True):
        p_value = drift_p_value(pairs) if pairs else None
        yield {
            "judge": judge,
            "run": int(run),
            "moment": moment,
            "at": at,
            "n_texts": len(pairs or check),
            "shift": fmean(fmean(b) - fmean(a) for a, b in pairs) if pairs else None,
            "p_value": p_value,
            "drift": p_value is not None and is_drift(p_value, sum(map(bool, compared))),
        }


def drift_warnings(rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    """For each judge that drifted, the first check that shows it."""
    for row in {row["judge"]: row for row in reversed(rows) if row["drift"]}.values():
        when = Message(f"drift-{row['moment']}", run=row["run"])
        yield Message("drift-found", judge=row["judge"], when=when, shift=f"{row['shift']:+.2f}")


def drift_lines(rows: Sequence[dict[str, Any]]) -> list[str]:
    tested = dict.fromkeys(row["judge"] for row in rows if row["p_value"] is not None)
    steady = [j for j in tested if not any(row["drift"] for row in rows if row["judge"] == j)]
    return [*drift_warnings(rows), *([Message("drift-none", judges=steady)] if steady else [])]
