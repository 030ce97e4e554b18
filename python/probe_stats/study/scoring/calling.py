"""Quote a list of slots, or send them: what the gate, a pilot and the scoring have in common."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from probe_stats.collect.calls import Call, Receipt, Usage, deciding, digest, replaced
from probe_stats.collect.judges import outage
from probe_stats.collect.judges.client import Client
from probe_stats.collect.judges.local import LocalJudge
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.judges.unscored import Watch
from probe_stats.collect.llm import prices
from probe_stats.collect.llm.ledger import Ledger
from probe_stats.collect.records import Version, is_withheld, text_hash
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Column, Table
from probe_stats.study.folder.calls import Spend, read_receipts, spend
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.reread import read_today, with_outages
from probe_stats.study.scoring.scores import unsettled
from probe_stats.study.scoring.slots import Slot, local_sample

LIKELY_OUTPUT = 100  # tokens for a sentence or two and a score, until a judge has shown its own
_ESTIMATES = Table(
    "estimates",
    [
        Column("judge"),
        *(Column(name, ",.0f") for name in ("calls", "input_tokens", "output_tokens")),
        *(Column(name, ".2f") for name in ("likely_cost", "most_cost")),
    ],
    area="call",
)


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

    @property
    def likely_cost(self) -> float:
        return sum(own.likely_cost for own in self.estimates.values())

    def outcome(self, study: StudyFolder) -> Outcome:
        if not self.estimates:
            return Outcome([Message("call-none", spent=self.spend.line)])
        total = Estimate(*map(sum, zip(*self.estimates.values(), strict=True)))
        named = [*self.estimates.items()]
        named += [(Message("call-all-judges"), total)] if named[1:] else []
        rows = [{"judge": name, **own._asdict()} for name, own in named]
        table = _ESTIMATES.of(rows, currency=self.spend.currency)
        is_over = self.spend.total + self.likely_cost > self.spend.cap
        notes = [*([Message("call-likely-over")] if is_over else []), *self.notes]
        return Outcome([table, Message("call-dry-run", spent=self.spend.line)], notes)


def estimate(
    study: StudyFolder,
    prompts: Mapping[str, Prompt],
    slots: Sequence[Slot],
    answered_too: bool = False,
) -> DryRun:
    """For those of the slots that a run would send."""
    config, estimates = study.config, {}
    receipts = with_outages(read_today(read_receipts(study)))
    unsent = slots if answered_too else unsettled(config, slots, receipts)
    for name, its_slots in _by_judge(unsent).items():
        if not (judge := config.judges[name]).is_called:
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
            messages = slot.messages(judge, prompts[name])
            likely_input += prices.likely_input(messages)
            most_cost += judge.most_cost(judge.request(messages))
        likely_cost = judge.cost(Usage(input=likely_input, output=output))
        estimates[name] = Estimate(len(its_slots), likely_input, output, likely_cost, most_cost)
    return DryRun(estimates, spend(study, receipts), [*_notes(config, unsent, receipts)])


def _notes(config: Config, unsent: Sequence[Slot], receipts: Sequence[Receipt]) -> Iterator[str]:
    """What to know before these calls are paid for."""
    found = deciding(receipts)
    if again := sum(slot.key in found and found[slot.key].outcome == "ok" for slot in unsent):
        yield Message("drift-again", n=f"{again:,}")
    for name in () if config.exploratory else _by_judge(unsent):
        yield from config.judges[name].warnings(name)


class Caller:
    """The judges of one run."""

    def __init__(
        self,
        study: StudyFolder,
        ledger: Ledger,
        prompts: Mapping[str, Prompt],
        slots: Sequence[Slot],
        expected_models: Mapping[str, str],
    ) -> None:
        """Record the local judges' scores. Have the others answer once, before any is paid."""
        real = (slot for slot in slots if not study.config.judges[slot.judge].simulated)
        if any(is_withheld(slot.version.text) for slot in real):
            raise Stopped("bundle-cannot-score")
        self._study, self._ledger, self._prompts = study, ledger, prompts
        self._clients: dict[str, Client] = {}
        for note in _notes(study.config, slots, ledger.receipts):
            ledger.notify(note)
        for name, its_slots in _by_judge(slots).items():
            if isinstance(judge := study.config.judges[name], LocalJudge):
                ledger.record(*self._computed(name, judge, its_slots))
            elif judge.is_called:
                self._clients[name] = Client(ledger, name, judge, expected_models.get(name, ""))
        for name, client in self._clients.items():
            client.preflight(prompts[name].scale)

    def send(self, slots: Sequence[Slot], counted: bool = True) -> None:
        ledger, clients = self._ledger, self._clients
        called = [slot for slot in slots if slot.judge in clients]

        def ask(slot: Slot, watch: Watch) -> bool:
            # At the last moment, so that a run which stops leaves the other old scores in use.
            if (old := ledger.find(slot.key)) and old.outcome == "ok":
                ledger.pause(0)
                ledger.revise(replaced(old))
            call = slot.ask(clients[slot.judge], self._prompts[slot.judge])
            if stop := watch.see(call):
                raise ledger.halt(stop)
            return bool(call.failure)

        queues = []
        for name, own in _by_judge(in_order(called, self._study.config.seed)).items():
            watch = Watch(clients[name], len({slot.version.essay.essay for slot in own}))
            queues.append((clients[name].judge.concurrency, [partial(ask, s, watch) for s in own]))
        try:
            ledger.fan_out(queues, ledger.counter(len(called)) if counted else lambda failed: None)
        except Stopped as stop:
            # A gateway may answer the short preflight question, and no essay.
            lost = _reopen(ledger)
            if lost and stop.code == "call-unscored" and (client := clients.get(lost[-1].judge)):
                raise client.out_of_service(lost[-1], client.judge.read(lost[-1])) from None
            raise
        _reopen(ledger)

    def _computed(self, name: str, judge: LocalJudge, slots: Sequence[Slot]) -> Iterator[Call]:
        """A local judge's scores, as records like any other."""
        versions = {
            version.key: version
            for slot in slots
            for version in (slot.version, Version.original(slot.version.essay))
        }
        score = judge.scorer(local_sample(self._study), name, list(versions.values()))
        for slot in slots:
            call = (slot.purpose, slot.repeat, slot.position, slot.version.condition)
            points = score(slot.version, call)
            if slot.position is None:
                yield slot.answered(judge, self._prompts[name], score=points)
                continue
            lead = points - score(Version.original(slot.version.essay), call)
            lead += judge.effects.position * (1 if slot.position == "first" else -1)
            winner = "variant" if lead > 0 else "original" if lead < 0 else "tie"
            yield slot.answered(judge, self._prompts[name], winner=winner)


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


def _by_judge(slots: Sequence[Slot]) -> dict[str, list[Slot]]:
    groups: dict[str, list[Slot]] = {}
    for slot in slots:
        groups.setdefault(slot.judge, []).append(slot)
    return groups


def _reopen(ledger: Ledger) -> list[Receipt]:
    lost = list(outage.lost(ledger.receipts))
    ledger.revise(*map(outage.reopened, lost))
    return lost
