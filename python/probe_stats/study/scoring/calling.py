"""Send a list of slots to their judges: what `score` and `gate` have in common."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from probe_stats.collect.calls import Call, Receipt, Usage, digest
from probe_stats.collect.judges import outage
from probe_stats.collect.judges.client import Client
from probe_stats.collect.judges.local import LocalJudge
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.llm import prices
from probe_stats.collect.llm.ledger import CallProgress, Ledger
from probe_stats.collect.records import Version, text_hash
from probe_stats.core.errors import Stopped
from probe_stats.study.folder.calls import Spend, read_receipts, spend
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.reread import read_today, with_outages
from probe_stats.study.scoring.scores import unsettled
from probe_stats.study.scoring.slots import Slot, local_sample
from probe_stats.study.scoring.unscored import Watch

LIKELY_OUTPUT = 100  # tokens for a sentence or two and a score, until a judge has shown its own


class Estimate(NamedTuple):
    """What one judge's unsent calls would take. `most_cost` is a bound, retries apart."""

    calls: int
    input_tokens: int = 0
    output_tokens: int = 0
    likely_cost: float = 0
    most_cost: float = 0


@dataclass(frozen=True)
class DryRun:
    estimates: dict[str, Estimate]  # by judge
    spend: Spend
    notes: list[str]


def estimate(
    study: StudyFolder, prompt: Prompt, slots: Sequence[Slot], answered_too: bool = False
) -> DryRun:
    """For those of the slots that a run would send."""
    config, estimates = study.config, {}
    receipts = with_outages(read_today(read_receipts(study)))
    for name, its_slots in by_judge(
        unsettled(config, slots, [] if answered_too else receipts)
    ).items():
        judge = config.judges[name]
        if isinstance(judge, LocalJudge) or judge.by_file:
            estimates[name] = Estimate(len(its_slots))
            continue
        seen = [
            call.usage.output
            for call in receipts
            if call.judge == name and call.usage and call.purpose != "preflight"
        ]
        output = round(len(its_slots) * (sum(seen) / len(seen) if seen else LIKELY_OUTPUT))
        likely_input, most_cost = 0, 0.0
        for slot in its_slots:
            messages = slot.messages(judge, prompt)
            likely_input += prices.likely_input(messages)
            most_cost += judge.most_cost(judge.request(messages))
        likely_cost = judge.cost(Usage(input=likely_input, output=output))
        estimates[name] = Estimate(len(its_slots), likely_input, output, likely_cost, most_cost)
    notes = [w for name in by_judge(slots) for w in config.judges[name].warnings(name)]
    return DryRun(estimates, spend(study, receipts), notes)


def by_judge(slots: Sequence[Slot]) -> dict[str, list[Slot]]:
    groups: dict[str, list[Slot]] = {}
    for slot in slots:
        groups.setdefault(slot.judge, []).append(slot)
    return groups


def connect(
    study: StudyFolder,
    ledger: Ledger,
    prompt: Prompt,
    slots: Sequence[Slot],
    expected_models: Mapping[str, str],
) -> dict[str, Client]:
    """Record the local judges' scores. Have the others answer once, before any slot is paid for."""
    clients = {}
    for name, its_slots in by_judge(slots).items():
        if isinstance(judge := study.config.judges[name], LocalJudge):
            ledger.record(*_local_calls(study, judge, name, its_slots))
        elif not judge.by_file:
            clients[name] = Client(ledger, name, judge, expected_models.get(name, ""))
    for client in clients.values():
        client.preflight(prompt.scale)
    return clients


def _local_calls(
    study: StudyFolder, judge: LocalJudge, name: str, slots: Sequence[Slot]
) -> list[Call]:
    """Its scores, as records like any other."""
    versions = {
        (version.essay.essay, version.condition): version
        for slot in slots
        for version in (slot.version, Version.original(slot.version.essay))
    }
    score = judge.scorer(local_sample(study), name, list(versions.values()))

    def result(slot: Slot) -> dict[str, object]:
        call = (slot.purpose, slot.repeat, slot.position, slot.version.condition)
        if slot.position is None:
            return {"score": score(slot.version, call)}
        lead = score(slot.version, call) - score(Version.original(slot.version.essay), call)
        lead += judge.effects.position * (1 if slot.position == "first" else -1)
        return {"winner": "variant" if lead > 0 else "original" if lead < 0 else "tie"}

    shared = {
        "judge": name,
        "provider": judge.provider,
        "scale": study.config.scale,
        "outcome": "ok",
    }
    return [
        Call.model_validate({"id": uuid.uuid4().hex, **shared, **slot.about, **result(slot)})
        for slot in slots
    ]


def in_order(slots: Sequence[Slot], seed: int) -> list[Slot]:
    """Randomised blocks: in each repeat the essays are shuffled, and so are each essay's versions.

    A judge that shifts during the run then moves both halves of nearly every pair alike.
    """
    return sorted(
        slots,
        key=lambda s: (
            s.repeat,
            digest(seed, s.repeat, text_hash(s.version.essay.text)),  # an id would show in a bundle
            s.version.essay.essay,  # among essays with the same text
            digest(seed, s.key),
        ),
    )


def send(
    config: Config,
    ledger: Ledger,
    clients: Mapping[str, Client],
    prompt: Prompt,
    slots: Sequence[Slot],
    counted: bool = True,
) -> None:
    def ask(slot: Slot) -> Receipt:
        call = slot.ask(clients[slot.judge], prompt)
        if stop := watches[slot.judge].see(call):
            raise ledger.halt(stop)
        return call

    queues = by_judge(in_order([slot for slot in slots if slot.judge in clients], config.seed))
    watches = {name: Watch(clients[name], queue) for name, queue in queues.items()}
    jobs = [
        (clients[name].judge.concurrency, [partial(ask, slot) for slot in queue])
        for name, queue in queues.items()
    ]
    failed, total = 0, sum(len(queue) for _, queue in jobs)
    try:
        with ledger.fan_out(jobs) as calls:
            for finished, call in enumerate(calls, 1):
                failed += bool(call.failure)
                if counted:
                    ledger.on_progress(CallProgress(finished, total, failed, ledger.spent))
    except Stopped as stop:
        # A gateway may answer the short preflight question, and no essay.
        lost = _reopen(ledger)
        if lost and stop.code == "call-unscored" and (client := clients.get(lost[-1].judge)):
            raise client.out_of_service(lost[-1], client.judge.read(lost[-1])) from None
        raise
    _reopen(ledger)


def _reopen(ledger: Ledger) -> list[Receipt]:
    lost = list(outage.lost(ledger.receipts))
    ledger.revise(*map(outage.reopened, lost))
    return lost
