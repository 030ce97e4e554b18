"""Old records become today's. No other module knows that they were ever different.

To add a step, write a function of `Files`, and put it in `STEPS`. It changes the plain JSON that
it is given. It must leave today's records as they are: after a kill it runs again. It never
changes a registration's `design`, whose hash has been published, or what a call's key is made of.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import RootModel, ValidationError
from pydantic_core import to_json

from probe_stats.collect.log import Log
from probe_stats.collect.records import UNKNOWN, heading_hash, prompt_hash, text_hash
from probe_stats.collect.registry import JUDGES
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, catalogue, joined, to_stored
from probe_stats.core.resources import PROMPTS
from probe_stats.core.settings import nested
from probe_stats.core.tables import read_bytes, read_text
from probe_stats.study.folder.names import condition_named, judge_named

Json = dict[str, Any]
_Any = RootModel[Json]
_KEY = "private/rating_key.json"
_PLACE = re.compile(r"\{ \$(\w+) \}")
_VALUES = {"how": "changed|added|removed", "state": r"passed|failed|changed|not \w+"}


class Files:
    """A study's files as plain data. Writes nothing. `settings` is study.toml, with comments."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._records: dict[str, list[Json]] = {}
        self._as_read: dict[str, list[Json]] = {}
        self.settings: Any = tomlkit.parse(self.text("study.toml"))

    def text(self, name: str) -> str:
        return re.sub(r"\r\n?", "\n", read_text(self._root / name))

    def records(self, name: str) -> list[Json]:
        """The lines of a .jsonl file, or the one object of a .json file; none of a missing file."""
        if name not in self._records:
            self._records[name] = self._read(self._root / name)
            self._as_read[name] = deepcopy(self._records[name])
        return self._records[name]

    def changed(self) -> dict[str, bytes]:
        """The new contents, in the order in which they were read. study.toml comes last."""
        contents = {}
        for name, records in self._records.items():
            if records != self._as_read[name]:
                indent = 2 if name.endswith(".json") else None
                contents[name] = b"".join(to_json(r, indent=indent) + b"\n" for r in records)
        return contents | {"study.toml": tomlkit.dumps(self.settings).encode()}

    @staticmethod
    def _read(path: Path) -> list[Json]:
        if path.suffix == ".jsonl" or not path.exists():
            return [record.root for record in Log(path, _Any)]
        try:
            return [_Any.model_validate_json(read_bytes(path)).root]
        except ValidationError as error:
            why = error.errors()[0]["msg"]
            raise InputError("folder-damaged", name=path.name, why=why) from None


def _versions(files: Files) -> None:
    """The first release did not say which methods and which reader it had."""
    for made in (*_registrations(files), *files.records("bundle.json")):
        made.setdefault("method", 1)
    for call in files.records("calls.jsonl"):
        call.setdefault("reader", 1)
    for attempt in files.records("gate.jsonl"):
        attempt.setdefault("method", 1 if isinstance(attempt.get("reason"), str) else 2)


def _presets(files: Files) -> None:
    """A call named the edition of its provider's preset, where it now has the preset's fields."""
    for call in files.records("calls.jsonl"):
        if isinstance(edition := call.get("preset", 1), int):
            fields: Json = {"thinking": {"type": "disabled"}}
            if call["provider"] == "zhipu":
                model = call.get("requested_model", "").lower()
                thinks = edition > 1 and model.startswith(("glm-5.3", "glm-5.4"))
                fields = {"do_sample": False} | ({} if thinks else fields)
            elif call["provider"] == "qwen":
                fields = {"enable_thinking": False, "presence_penalty": 0}
                fields |= {"repetition_penalty": 1.0} if edition > 1 else {}
            call["preset"] = fields if call["provider"] in ("deepseek", "zhipu", "qwen") else None


def _sentences(files: Files) -> None:
    """The first release stored English sentences, where there are now messages."""
    for made in (*files.records("freeze.json"), *_registrations(files)):
        made["human_sd_source"] = to_stored(_recognised("sd", made["human_sd_source"]))
    for made in (*files.records("deviations.jsonl"), *_registrations(files)):
        made["reason"] = to_stored(_recognised("reason", made.get("reason", "")))
        made["changes"] = to_stored([_recognised("change", c) for c in made.get("changes", ())])


def _recognised(family: str, text: Any) -> Any:
    """The first message of `record-FAMILY-...` whose English is this text, or else the text."""
    for code, english in catalogue.entries("record", "en").items() if type(text) is str else ():
        pattern = "".join(
            f"(?P<{part}>{_VALUES.get(part, '.+?')})" if n % 2 else re.escape(part)
            for n, part in enumerate(_PLACE.split(english))  # words and names of values, in turn
        )
        if code.startswith(f"record-{family}-") and (found := re.fullmatch(pattern, text)):
            return Message(code, **{k: _value(k, v) for k, v in found.groupdict().items()})
    return text


def _value(name: str, text: str) -> Any:
    if name == "states":
        return joined(_recognised("gate", part) for part in text.split(", "))
    return _recognised("value", text) if name in ("old", "new", "names") else text


def _scales(files: Files) -> None:
    """The first release recorded a human score without the scale that it was given on."""
    essays, ratings = files.records("essays.jsonl"), files.records("ratings.jsonl")
    issued = defaultdict(list)
    for slot in _slots(files):
        issued[_subject(slot)].append(slot["scale"])
    for rating in ratings:
        if not rating.get("scale") and len(scales := _distinct(issued[_subject(rating)])) == 1:
            rating["scale"] = scales[0]

    registered = [(made["at"], _registered_scale(made)) for made in _registrations(files)]
    calls = (c for c in files.records("calls.jsonl") if c["purpose"] in ("pilot", "score"))
    dated = [(r["at"], r.get("scale")) for r in (*calls, *ratings, *files.records("freeze.json"))]
    seen = [(at, scale) for at, scale in (*registered, *dated) if isinstance(scale, dict)]
    seen.sort(key=lambda sighting: sighting[0])

    def scale_at(at: str, scores: Collection[float]) -> Any:
        """That of the sightings on both sides. If they differ, the one that holds the scores."""
        before = [scale for time, scale in seen if time < at]
        after = next((scale for time, scale in seen if time >= at), files.settings["scale"])
        if len(scales := _distinct([*before[-1:], dict(after)])) > 1:
            scales = [s for s in scales if all(s["min"] <= x <= s["max"] for x in scores)]
        return scales[0] if len(scales) == 1 else UNKNOWN

    # A score keeps the scale of the import that first gave it.
    latest: dict[str, Json] = {}
    since: dict[str, str] = {}
    imports = defaultdict(list)
    for essay in essays:
        name, score = essay["essay"], essay.get("human_score")
        if score is None or essay.get("human_scale") or essay.get("study_scale"):
            since.pop(name, None)
        elif name not in since or latest[name]["human_score"] != score:
            since[name] = essay["at"]
            imports[essay["at"]].append(score)
        latest[name] = essay
    found = {at: scale_at(at, scores) for at, scores in imports.items()}
    for name, at in since.items():
        latest[name]["study_scale"] = found[at]

    for rating in (rating for rating in ratings if not rating.get("scale")):
        # Forms are issued only on registered terms, at any time before they come back.
        scales = _distinct([scale for at, scale in registered if at <= rating["at"]])
        scores = [] if rating["score"] is None else [rating["score"]]
        rating["scale"] = scales[0] if len(scales) == 1 else scale_at(rating["at"], scores)


def _rubrics(files: Files) -> None:
    """Nor did it record the rubric and the heading that a teacher was shown."""
    rubrics = [(made["at"], _registered_rubric(made)) for made in _registrations(files)]
    headings = defaultdict(list)
    for essay in files.records("essays.jsonl"):
        heading = heading_hash(essay.get("task", ""), essay.get("title", ""))
        headings[essay["essay"]].append((essay["at"], heading))
    for rating in files.records("ratings.jsonl"):
        for field, seen in (("rubric", rubrics), ("heading", headings[rating["essay"]])):
            earlier = [known for known in seen if known[0] <= rating["at"]] or seen[:1]
            rating[field] = rating.get(field) or _only(earlier)
    for slot in (slot for slot in _slots(files) if not slot.get("rubric")):
        rubric = f"prompts/scoring/rubric.{files.settings.get('language', 'zh')}.txt"
        slot["rubric"] = _only(rubrics) or text_hash(files.text(rubric))
        slot["heading"] = _only(headings[slot["essay"]])


def _only(seen: list[tuple[str, str]]) -> str:
    """Empty where there is no record, and so no sign of a change."""
    return UNKNOWN if len(hashes := {known for _, known in seen}) > 1 else "".join(hashes)


def _names(files: Files) -> None:
    """It had no names.json. A bundle of that time keeps the names that it was published with."""
    if files.records("names.json") or files.records("bundle.json"):
        return
    variants = files.records("variants.jsonl")
    doses = {v["condition"].partition("@")[0]: v.get("details", {}).get("dose") for v in variants}
    known = [condition_named(name, dose) for name, dose in doses.items()]
    for settings in (made["design"]["settings"] for made in _registrations(files)[-1:]):
        for key, provider in settings.items():
            if key.endswith(".provider") and ".extra." not in key and provider in JUDGES.kinds:
                kind, prefix = JUDGES.kinds[provider], key.removesuffix("provider")
                judge = kind.model_validate(_table(settings, prefix, kind.model_fields))
                known.append(judge_named(prefix.removeprefix("judges.")[:-1], judge))
    if known:
        files.records("names.json").append({"names": [named.model_dump() for named in known]})


def _table(settings: Json, prefix: str, fields: Collection[str]) -> Json:
    """A table again, from a registration's dotted keys."""
    paths = {key: key.removeprefix(prefix).split(".") for key in settings if key.startswith(prefix)}
    return nested((path, settings[key]) for key, path in paths.items() if path[0] in fields)


def _prompts(files: Files) -> None:
    """A variant did not name its prompt. The request on record shows if it is the one on file."""
    if files.records("bundle.json"):  # its requests may be withheld
        return
    language, requests = files.settings.get("language", "zh"), defaultdict(list)
    for call in files.records("calls.jsonl"):
        if call["purpose"] == "rewrite" and call.get("request"):
            requests[call["essay"], call["condition"]].append(call)
    stems = {path.name for path in PROMPTS.glob(f"rewriting/A/{language}/*.txt")} - {"retry.txt"}

    @cache
    def template(name: str) -> str:
        with suppress(InputError):
            return files.text(f"prompts/{name}")
        return UNKNOWN

    def fits(name: str, request: str) -> bool:
        pieces = re.split(r"\{[a-z_]+\}", "".join(template(name).split()))
        return bool(re.fullmatch(".*?".join(map(re.escape, pieces)), "".join(request.split())))

    latest: dict[tuple[str, str], Json] = {}
    for variant in files.records("variants.jsonl"):
        key, details = (variant["essay"], variant["condition"]), variant.get("details", {})
        sent = [call["request"] for call in requests[key] if call["at"] <= variant["at"]]
        if variant["method"] == "edit" and "prompts" in latest.get(key, {}):
            details.setdefault("prompts", latest[key]["prompts"])
        # A prompt of the user's own is a part of the dose already.
        elif variant["method"] == "rewriter" and sent and "prompt_hash" not in str(details):
            folder = f"rewriting/{key[1].partition('@')[2] or 'A'}/{language}"
            names = (f"{folder}/{stem}" for stem in sorted(stems))
            first = sent[-1]["messages"][0]["content"]
            found = {name: prompt_hash(template(name)) for name in names if fits(name, first)}
            details.setdefault("prompts", found or {UNKNOWN: UNKNOWN})
        latest[key] = details

    # A prompt that was edited after all its variants were made and scored has mixed nothing.
    scored = {c.get("condition") for c in files.records("calls.jsonl") if c["purpose"] == "score"}
    for condition in scored:
        own = [d for (_, name), d in latest.items() if name == condition and "prompts" in d]
        if all(UNKNOWN in details["prompts"] for details in own):
            for details in own:
                del details["prompts"]


def _registrations(files: Files) -> list[Json]:
    return [made for file in files.records("registration.json") for made in file["registrations"]]


def _registered_scale(made: Json) -> Json:
    return {end: made["design"]["settings"][f"scale.{end}"] for end in ("min", "max")}


def _registered_rubric(made: Json) -> str:
    name = f"prompts/scoring/rubric.{made['design']['settings']['language']}.txt"
    return str(made["design"]["files"].get(name, UNKNOWN))


def _slots(files: Files) -> Iterator[Json]:
    return (slot for key in files.records(_KEY) for slot in key.get("slots", {}).values())


def _subject(rating: Json) -> tuple[str, ...]:
    fields = ("teacher", "essay", "condition", "text_hash")
    return rating.get("purpose", "blind"), *(rating[field] for field in fields)


def _distinct(scales: list[Json]) -> list[Json]:
    return list({(scale["min"], scale["max"]): scale for scale in scales}.values())


# By the format that they start from, in order.
STEPS: dict[int, list[Callable[[Files], None]]] = {
    1: [_scales, _rubrics, _versions, _presets, _sentences, _names, _prompts],
}
