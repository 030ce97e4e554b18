"""The public copy of a study. A report and a bundle are made from it, and from nothing else.

It is built from lists of what may be published, so a new field is private until it is listed.
"""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from probe_stats._version import METHOD, __version__
from probe_stats.collect.calls import Call, Reading, Receipt, Reservation
from probe_stats.collect.judges.parse import reparse
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.records import (
    Essay,
    Record,
    Variant,
    Version,
    is_withheld,
    now,
    text_hash,
    withhold,
)
from probe_stats.collect.registry import JUDGES
from probe_stats.core.tables import read_bytes
from probe_stats.effects.trust.groups import without_small_groups
from probe_stats.study.bundle.codes import UNGUESSABLE
from probe_stats.study.bundle.public_design import REQUEST_FIELDS, PublicDesign, without_folders
from probe_stats.study.folder.calls import call_log, read_receipts, reading_log, reservation_log
from probe_stats.study.folder.config import FORMAT
from probe_stats.study.folder.records import Deviation, Freeze, Rating, Review
from probe_stats.study.folder.registration import FILE, Registrations, current_design, registrations
from probe_stats.study.folder.study_folder import MANIFEST, StudyFolder
from probe_stats.study.scoring.gate_state import Attempt, gate_log, gate_prompt, pipeline_hash
from probe_stats.study.scoring.scores import plan
from probe_stats.study.scoring.slots import Slot, setup_hash, slots_for

# The fields that are published as they are. `_Copy` treats some others, and the rest stay home.
_RESULT = "at id outcome failure score winner probabilities reader"
AS_THEY_ARE = {
    Essay: "human_score human_scale study_scale asides_kept source_given",
    Freeze: "at human_sd seed scale human_sd_kept",
    Variant: "condition status method measures original_measures",
    Review: "condition decision role failed_items model_labelled",
    Rating: "at teacher condition score scale purpose sitting seen_before model_labelled",
    Deviation: "at kind reason changes",
    Attempt: "at judge split essay_set essays reference finished n_essays failures qwk ci_low "
    "method ci_high correlation smd passed borderline reason",
    Call: f"{_RESULT} purpose judge provider condition repeat scale variant_position max_tokens "
    "status usage cost preset",
    Reading: _RESULT,
    Reservation: "id cost",
}
_DETAILS, _DETAILS_WITH_TEXT = {"dose"}, {"typos", "opening", "topic", "added_length"}
# Of a server's answer. What else a gateway adds, such as an account's name, is left out.
_REPLY_FIELDS = {
    *("id", "object", "created", "model", "system_fingerprint", "choices", "index", "message"),
    *("role", "content", "reasoning_content", "reasoning", "type", "text", "thought"),
    "finish_reason",
}
_REPLY_TABLES = ("usage", "logprobs")
# In an essay's source, these mark a text that no student wrote and a score that no person gave.
MODEL_WRITTEN, MODEL_LABELLED = "model-written", "model-labelled"
# After any other failure, the body may be a server's error and not a judge's words.
_ANSWERED = ("", "ambiguous", "off-scale", "truncated")


@dataclass(frozen=True)
class Publication:
    files: dict[str, bytes]  # by path
    free_text: dict[str, list[str]]  # what somebody wrote, under a heading
    texts: dict[str, Essay]  # the essays that are published in full, by their own ids


@contextmanager
def public_copy(
    study: StudyFolder, keep_key: bool = True
) -> Iterator[tuple[StudyFolder, Publication]]:
    """The copy as a study in a scratch folder, and its contents."""
    design = PublicDesign(study)
    if keep_key:
        design.codes.save()
    with tempfile.TemporaryDirectory() as scratch:
        copy = _Copy(study, design, Path(scratch))
        folder = copy.write()
        yield folder, Publication(copy.files, design.free_text(), copy.open)


def gate_texts(receipts: Iterable[Receipt]) -> list[Version]:
    """The gate's essays by their hashes, from which a call's key can be made again."""
    asked = {(call.essay, call.text_hash) for call in receipts if call.purpose == "gate"}
    return [Version.original(Essay(essay=e, text=f"[withheld sha256:{h}]")) for e, h in asked]


def _public(record: Record, **treated: Any) -> dict[str, Any]:
    fields = {*AS_THEY_ARE[type(record)].split(), *treated}
    return record.model_copy(update=treated).model_dump(mode="json", include=fields)


class _Copy:
    def __init__(self, study: StudyFolder, design: PublicDesign, root: Path) -> None:
        self._study, self._design, self._codes, self._root = study, design, design.codes, root
        self.files: dict[str, bytes] = {}
        self._essays, self._registered = study.essays(), [r.at for r in registrations(study)]
        refused = {essay.text for essay in self._essays.values() if not essay.publishable}
        self.open = {
            name: essay
            for name, essay in self._essays.items()
            if essay.text not in refused and not essay.asides
        }
        for essay in self.open.values():
            for text in (essay.title, essay.task, essay.text):
                self._codes.allow(text_hash(text))
        self._open_texts = {(name, text_hash(essay.text)) for name, essay in self.open.items()}
        frozen = study.frozen()
        for variant in study.usable().values():
            sources = {variant.essay, variant.details.get("donor", variant.essay)}
            if is_open := sources <= self.open.keys():
                self._open_texts.add((variant.essay, text_hash(variant.text)))
            # A control may be a title over a text that is known.
            is_own = variant.essay in frozen and variant.condition not in study.config.controls
            if is_open or (is_own and len(variant.text) >= UNGUESSABLE):
                self._codes.allow(text_hash(variant.text))
        self._reviewers = {"": ""}
        shuffled = sorted(study.sample().values(), key=lambda own: self._codes.keyed(own.essay))
        self._groups = without_small_groups({essay.essay: essay.group for essay in shuffled})

    def write(self) -> StudyFolder:
        study, design, codes = self._study, self._design, self._codes
        manifest = {"format": FORMAT, "method": METHOD, "probe_stats": __version__, "at": now()}
        self._put(MANIFEST, json.dumps(manifest, indent=2) + "\n")
        self._put("study.toml", design.settings())
        for name, path in design.files.items():
            self._put(Path(path).as_posix(), read_bytes(study.root / name))
        ratings = {r.subject: r for r in study.ratings() if r.essay in self._essays}.values()
        reviews = (review for review in study.review_log if review.essay in self._essays)
        for name, records in (
            ("essays.jsonl", map(self._essay, self._essays.values())),
            ("variants.jsonl", map(self._variant, study.variant_history())),
            ("reviews.jsonl", map(self._review, reviews)),
        ):
            self._put_lines(name, sorted(records, key=lambda record: record["essay"]))
        if freeze := study.freeze():
            scores = {codes.essay(name): score for name, score in freeze.reference_scores.items()}
            public = _public(
                freeze,
                essays=sorted(map(codes.essay, freeze.essays)),
                reserve=[*map(codes.essay, freeze.reserve)],
                reference_scores=dict(sorted(scores.items())),
                human_sd_source=design.reason(freeze.human_sd_source),
            )
            self._put("freeze.json", json.dumps(public, indent=2, ensure_ascii=False) + "\n")
        self._put_lines("deviations.jsonl", map(_public, design.deviations()))

        # The hashes and keys that follow are made again from the copy's codes and settings.
        copy = StudyFolder(self._root)
        registered, essays = current_design(copy), copy.essays()
        history = design.registrations(registered.essays | registered.reserve)
        if history and not study.config.exploratory:  # whose design only stands in for one
            self._put(FILE, Registrations(registrations=history).model_dump_json(indent=2) + "\n")
            self._put("results/preregistration.md", design.preregistration())
        headings = {e.heading: essays[codes.essay(n)].heading for n, e in self._essays.items()}
        rated = (self._rating(rating, headings) for rating in ratings)
        self._put_lines("ratings.jsonl", sorted(rated, key=lambda record: record["essay"]))
        receipts = {receipt.id: receipt for receipt in read_receipts(study)}
        keys = self._gate(copy, receipts.values()) | self._keys(copy)
        known = (c for c in call_log(study).stream() if c.id in receipts)  # a run may add more
        calls = [self._call(call, receipts[call.id], keys) for call in known]
        # Requests to judges go out in a random order. Other calls follow the essays' own.
        calls.sort(key=lambda c: c["essay"] * (c["purpose"] == "rewrite" or not c["request"]))
        self._put_lines("calls.jsonl", calls)
        self._put_lines("readings.jsonl", map(_public, reading_log(study)))
        unanswered = (held for held in reservation_log(study) if held.id not in receipts)
        self._put_lines("reservations.jsonl", map(_public, unanswered))
        return copy

    def _put(self, name: str, content: str | bytes) -> None:
        self.files[name] = content.encode() if isinstance(content, str) else content
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        (self._root / name).write_bytes(self.files[name])

    def _put_lines(self, name: str, records: Iterable[dict[str, Any]]) -> None:
        lines = (json.dumps(r, ensure_ascii=False, separators=(",", ":")) + "\n" for r in records)
        self._put(name, "".join(lines))

    def _day(self, at: str) -> str:
        """Or the registration before it. Seconds would give away the order of the class list."""
        midnight = f"{at[:10]}T00:00:00+00:00"
        return max([midnight, *(made for made in self._registered if made <= at)])

    def _essay(self, essay: Essay) -> dict[str, Any]:
        codes, design, is_open = self._codes, self._design, essay.essay in self.open
        texts = {name: getattr(essay, name) for name in ("title", "task", "text")}
        flags = (flag.partition("duplicate of ") for flag in essay.flags)
        marks = ", ".join(m for m in (MODEL_WRITTEN, MODEL_LABELLED) if m in essay.source.lower())
        return _public(
            essay,
            at=self._day(essay.at),
            essay=codes.essay(essay.essay),
            **{name: text if is_open else codes.withheld(text) for name, text in texts.items()},
            group=design.shown("names", self._groups.get(essay.essay, "")),
            publishable=is_open,
            source=design.prose("sources", essay.source) if essay.source_given else marks,
            flags=[kind + of + codes.essay(other) for kind, of, other in flags],
        )

    def _variant(self, variant: Variant) -> dict[str, Any]:
        codes, own = self._codes, variant.details
        is_open = (variant.essay, text_hash(variant.text)) in self._open_texts
        listed = _DETAILS | _DETAILS_WITH_TEXT if is_open else _DETAILS
        details = {key: value for key, value in own.items() if key in listed}
        treated = {"model": self._design.model, "donor": codes.essay, "donor_hash": codes.hash}
        details |= {key: treat(own[key]) for key, treat in treated.items() if key in own}
        return _public(
            variant,
            at=self._day(variant.at),
            essay=codes.essay(variant.essay),
            text=variant.text if is_open else codes.withheld(variant.text),
            original_hash=codes.hash(variant.original_hash),
            details=details,
        )

    def _review(self, review: Review) -> dict[str, Any]:
        return _public(
            review,
            at=self._day(review.at),
            essay=self._codes.essay(review.essay),
            text_hash=self._codes.hash(review.text_hash),
            edited_from=self._codes.hash(review.edited_from),
            reviewer=self._reviewers.setdefault(review.reviewer, f"R{len(self._reviewers)}"),
        )

    def _rating(self, rating: Rating, headings: dict[str, str]) -> dict[str, Any]:
        return _public(
            rating,
            essay=self._codes.essay(rating.essay),
            text_hash=self._codes.hash(rating.text_hash),
            rubric=self._codes.hash(rating.rubric),
            heading=headings.get(rating.heading) or self._codes.hash(rating.heading),
        )

    def _keys(self, copy: StudyFolder) -> dict[str, str]:
        """For each call that the design asks for as it now stands, its key in the copy."""

        def slots(study: StudyFolder) -> Iterator[Slot]:
            essays, variants = study.essays(), study.variants()
            versions = [Version(essays[e], c, v.text, v) for (e, c), v in variants.items()]
            versions += (Version.original(essays[name]) for name in {e for e, _ in variants})
            return chain(plan(study, False, versions), plan(study, True, versions))

        def place(slot: Slot) -> tuple[object, ...]:
            return slot.purpose, slot.judge, slot.version.condition, slot.repeat, slot.position

        theirs = {(slot.version.essay.essay, *place(slot)): slot.key for slot in slots(copy)}
        return {
            slot.key: theirs[self._codes.essay(slot.version.essay.essay), *place(slot)]
            for slot in slots(self._study)
        }

    def _gate(self, copy: StudyFolder, receipts: Iterable[Receipt]) -> dict[str, str]:
        """Write the gate's attempts. Returns the keys of their calls, as `_keys` does."""
        study, attempts = self._study, list(gate_log(self._study))
        hashes: dict[str, str] = {}
        for name in study.config.judges.keys() & {attempt.judge for attempt in attempts}:
            own, theirs = (
                (pipeline_hash(judge, prompt), setup_hash(folder, judge, prompt))
                for folder in (study, copy)
                for judge in [folder.config.judges[name]]
                for prompt in [gate_prompt(folder, judge)]
            )
            hashes |= dict(zip(own, theirs, strict=True))

        def hashed(digest: str) -> str:
            return hashes.get(digest) or self._codes.keyed(digest)[:32]

        public = (
            _public(
                attempt,
                **{name: hashed(getattr(attempt, name)) for name in ("id", "pipeline", "setup")},
                requested_model=self._design.model(attempt.requested_model),
                returned_model=self._design.model(attempt.returned_model),
            )
            for attempt in attempts
        )
        self._put_lines("gate.jsonl", public)
        texts = gate_texts(receipts)
        return {
            own.key: theirs.key
            for judge, setup in {(attempt.judge, attempt.setup) for attempt in attempts}
            for own, theirs in zip(
                slots_for(study, texts, "gate", judge, setup),
                slots_for(copy, texts, "gate", judge, hashed(setup)),
                strict=True,
            )
        }

    def _call(self, call: Call, read: Receipt, keys: dict[str, str]) -> dict[str, Any]:
        codes, design = self._codes, self._design
        check, slash, key = call.key.rpartition("/")  # a drift check's ends in the design's
        # The gate's essays are ASAP's. Their ids and hashes are public, and their texts are not.
        is_gate = call.purpose == "gate"
        is_open = key in keys and not is_gate and (call.essay, call.text_hash) in self._open_texts
        for name in (call.judge, call.condition):
            design.shown("names", name)
        return _public(
            call,
            at=self._day(call.at) if call.purpose == "rewrite" else call.at,
            key=check + slash + (keys.get(key) or codes.keyed(key)[:32]),
            essay=call.essay if is_gate else codes.essay(call.essay),
            text_hash=call.text_hash if is_gate else codes.hash(call.text_hash),
            requested_model=design.model(call.requested_model),
            returned_model=design.model(call.returned_model),
            fingerprint=design.model(call.fingerprint),
            base_url=design.address(call.base_url),
            request=call.request and self._request(call.request, is_open),
            body=call.body and self._body(read, is_open),
        )

    def _request(self, request: dict[str, Any], is_open: bool) -> dict[str, Any]:
        public = {"model": self._design.model(request["model"])} if request.get("model") else {}
        turns = [
            {"role": turn["role"], "content": text if is_open else self._codes.sealed(text)}
            for turn in request["messages"]
            for text in [turn["content"]]
        ]
        return (
            public | {k: v for k, v in request.items() if k in REQUEST_FIELDS} | {"messages": turns}
        )

    def _body(self, call: Receipt, is_open: bool) -> str:
        if is_withheld(call.body):
            return call.body
        if call.failure not in _ANSWERED or call.provider not in JUDGES.kinds:
            return self._codes.sealed(call.body)
        if is_open:
            body = self._trimmed(call)
            trimmed = call.model_copy(update={"body": body})
            if body == call.body or reparse(trimmed) == reparse(call):
                return body
        elif len(JUDGES.kinds[call.provider].read(call).text) >= UNGUESSABLE:
            return withhold(call.body)
        return self._codes.sealed(call.body)

    def _trimmed(self, call: Receipt) -> str:
        def listed(value: Any, key: str = "") -> Any:
            if isinstance(value, dict) and key not in _REPLY_TABLES:
                kept = (k for k in value if k in _REPLY_FIELDS or k in _REPLY_TABLES)
                return {k: listed(value[k], k) for k in kept}
            if isinstance(value, list):
                return [*map(listed, value)]
            return self._design.model(value) if key == "model" and isinstance(value, str) else value

        if call.provider not in PROVIDERS:  # a program's output
            return without_folders(call.body)
        try:
            document = json.loads(call.body.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return self._codes.sealed(call.body)
        return call.body if (kept := listed(document)) == document else json.dumps(kept)
