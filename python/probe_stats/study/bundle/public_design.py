"""What may be published of a study's settings, files, registrations and deviations."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, get_args

import tomlkit

from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.records import text_hash
from probe_stats.collect.registry import JUDGES, PERTURBATIONS
from probe_stats.core.errors import quoted
from probe_stats.core.messages import Message, code_of, joined
from probe_stats.core.resources import PROMPTS
from probe_stats.core.settings import Settings, leaves, nested
from probe_stats.core.tables import read_text
from probe_stats.study.bundle.codes import UNGUESSABLE, Codes
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.config import parse_config
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.registration import (
    RegisteredDesign,
    Registration,
    current_design,
    registrations,
)
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.preregistration import preregistration

# A setting that is a number, true or false, or one of fixed choices is published. So are these.
_WORDS = re.compile(
    r"budget\.currency|conditions\..+\.(label|aim|prompt|of)|questions\.contrasts"
    r"|by|judges\..+\.(template|rubric)|teachers\.conditions|hypotheses\.(expand|compress|idioms|typos)"
)
# The fields of a request, and of a judge's `extra`, that say how a model is to answer.
REQUEST_FIELDS = {
    *("temperature", "top_p", "top_k", "min_p", "seed", "do_sample", "stop", "stream"),
    *("presence_penalty", "frequency_penalty", "repetition_penalty", "repeat_penalty"),
    *("max_tokens", "max_completion_tokens", "response_format", "logprobs", "top_logprobs"),
    *("thinking", "enable_thinking", "thinking_budget", "reasoning", "reasoning_effort"),
    "chat_template_kwargs",
}
# The values of a recorded message that hold our own words, or a judge's or a condition's name.
_MESSAGE_VALUES = {"how", "state", "purpose", "judge", "condition", "currency"}
_FIGURE = re.compile(r"-?[\d.,]{1,9}")
_EXTRA = re.compile(r"((?:judges\..+?|rewriter)\.extra\.)([^.]*)")
_ROOT = r"(?<![\w:/.<])~?/|(?<![A-Za-z])[A-Za-z]:[\\/]+|\\\\"
_FOLDERS = re.compile(rf'(?:{_ROOT})(?:[^\s\\/"][^\n\\/"]*[\\/]+)+')
_NOWHERE = "https://withheld.invalid"
_KINDS = ("title", "sources", "reasons", "names", "models")
_LINES = 12  # of a file, in the list of free text
_TEMPLATES = ("prompts/scoring/template.txt", "prompts/pairwise/template.txt")
_LEXICON = "text.idiom_lexicon"


class PublicDesign:
    def __init__(self, study: StudyFolder) -> None:
        self._study, self.codes, config = study, Codes(study), study.config
        self._shown: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._choices = {*_choices(Settings), *JUDGES.kinds, *PERTURBATIONS.kinds}
        answered = [c for c in read_receipts(study) if c.returned_model or c.outcome == "ok"]
        self._models = {judge.model for judge in config.models.values()}
        self._models |= {m for c in answered for m in (c.requested_model, c.returned_model)}
        self._models |= {call.fingerprint for call in answered}
        # In a sentence, "12" is more likely a count than an id, and "B" a prompt set.
        ids = (name for name in self.codes.by_id if not re.fullmatch(r"\d{,4}|[A-Za-z]{,2}", name))
        either = "|".join(map(re.escape, sorted(ids, key=len, reverse=True))) or "(?!)"
        self._ids = re.compile(rf"(?<![A-Za-z0-9])(?:{either})(?![A-Za-z0-9])")
        self._design = current_design(study)
        self.files = dict(self._files())  # their published names, by their own
        for name in self.files:
            self.codes.allow(self._design.files[name])
        for essay in study.frozen().values():
            for text in (essay.title, essay.task, essay.text):
                if len(text) >= UNGUESSABLE and not essay.asides:
                    self.codes.allow(text_hash(text))

    def _files(self) -> Iterator[tuple[str, str]]:
        config = self._study.config
        named = {*config.files}
        shipped = {p.relative_to(PROMPTS).as_posix(): p for p in PROMPTS.rglob("*.*")}
        ours = {line for path in shipped.values() for line in path.read_text("utf-8").splitlines()}
        named |= {config.text.idiom_lexicon or "", *_TEMPLATES, *(f"prompts/{n}" for n in shipped)}
        for name in filter(named.__contains__, self._design.files):
            outside = PureWindowsPath(name).anchor or ".." in Path(name).parts
            yield name, (public := "idioms.txt" if outside else name)
            for line in read_text(self._study.root / name).splitlines():
                if line not in ours:
                    self.shown(public, line.strip())

    def shown(self, kind: str, text: str) -> str:
        """All that is published as somebody wrote it passes here. `kind` may be a file's path."""
        if text:
            self._shown[kind][text] = None
        return text

    def free_text(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for kind in (*_KINDS, *self.files.values()):
            if lines := [*self._shown[kind]]:
                is_file = kind not in _KINDS
                heading = Message(f"bundle-text-{'file' if is_file else kind}", file=kind)
                if is_file and (rest := lines[_LINES:]):
                    lines[_LINES:] = [Message("bundle-text-more", n=len(rest))]
                found[heading] = [joined(lines)] if kind in ("names", "models") else lines
        return found

    def prose(self, kind: str, text: str) -> str:
        """A sentence of the user's, with codes for the ids in it and without its folders."""
        coded = self._ids.sub(lambda found: self.codes.essay(found[0]), without_folders(text))
        return self.shown(kind, coded)

    def model(self, name: str) -> str:
        """A local server names a model by its file. A name that never answered may be a key."""
        if name not in self._models:
            return self.codes.sealed(name)
        path = PureWindowsPath(name)
        return self.shown("models", path.name if path.anchor or name.startswith("~") else name)

    def address(self, url: str) -> str:
        return url if not url or url in (p.base_url for p in PROVIDERS.values()) else _NOWHERE

    def settings(self) -> str:
        """study.toml, without its comments."""
        config = self._study.config
        for name in (*config.judges, *config.conditions):
            self.shown("names", name)
        given = config.model_dump(
            mode="json", exclude_unset=True, exclude_none=True, round_trip=True
        )
        public = []
        for path, value in leaves(given):
            if path[-1] == "api_key_env":
                continue
            key, value = self._setting(own := ".".join(path), value)
            if key != own:
                path = (*path[: path.index("extra") + 1], key.rpartition(".")[2])
            public.append((path, value))
        return tomlkit.dumps(nested(public))

    def _setting(self, key: str, value: Any) -> tuple[str, Any]:
        if (extra := _EXTRA.match(key)) and extra[2] not in REQUEST_FIELDS:
            hidden = self.codes.keyed(key.removeprefix(extra[1]))[:8]
            return f"{extra[1]}withheld-{hidden}", self.codes.sealed(json.dumps(value))
        if isinstance(value, list):
            return key, [self._setting(key, item)[1] for item in value]
        if isinstance(value, int | float | None):
            return key, value
        if key == "title":
            return key, self.prose("title", value)
        if key == _LEXICON:
            return key, self._file(value)
        if key.endswith(".model"):
            return key, self.model(value)
        if key.endswith(".base_url"):
            return key, self.address(value)
        if extra or _WORDS.fullmatch(key):
            self.shown("names", str(value))
        elif str(value) not in self._choices:
            return key, self.codes.sealed(str(value))
        return key, value

    def _file(self, name: str) -> str:
        return self.files.get(name) or self.codes.sealed(name)

    def registrations(self, essays: Mapping[str, str]) -> list[Registration]:
        """`essays` has, by code, the hashes that the published essays give."""

        def coded(hashes: Mapping[str, str]) -> dict[str, str]:
            today, public = self._design.essays | self._design.reserve, {}
            for name, digest in hashes.items():
                code = self.codes.essay(name)
                is_current = digest == today.get(name) and code in essays
                public[code] = essays[code] if is_current else self.codes.keyed(digest)
            return public

        history = []
        for made in registrations(self._study):
            own = made.design
            design = RegisteredDesign(
                settings=dict(self._setting(*item) for item in own.settings.items()),
                human_sd=own.human_sd,
                essays=dict(sorted(coded(own.essays).items())),
                reserve=coded(own.reserve),
                files={
                    self._file(name): self.codes.hash(digest)
                    for name, digest in own.files.items()
                    if name in self.files or name == own.settings.get(_LEXICON)
                },
            )
            as_is = {"at", "number", "digest", "version", "method", "calls_before", "data_files"}
            history.append(
                Registration(
                    **made.model_dump(include=as_is),
                    design=design,
                    public_digest=design.digest,
                    reason=self.reason(made.reason),
                    changes=[*map(self._message, made.changes)],
                    human_sd_source=self.reason(made.human_sd_source),
                    pilot_overlap=sorted(map(self.codes.essay, made.pilot_overlap)),
                )
            )
        return history

    def deviations(self) -> list[Deviation]:
        return [
            Deviation(
                at=deviation.at,
                kind=deviation.kind,
                reason=self.reason(deviation.reason),
                changes=[*map(self._message, deviation.changes)],
            )
            for deviation in self._study.deviation_log
        ]

    def preregistration(self) -> str:
        essays = self._study.frozen().values()
        texts = text_hash("\n".join(sorted(self.codes.hash(text_hash(e.text)) for e in essays)))
        config = parse_config(self.settings())
        return preregistration(config, self.registrations({}), self.deviations(), texts)

    def reason(self, text: str) -> str:
        return self._message(text) if code_of(text) else self.prose("reasons", text)

    def _message(self, said: Any) -> Any:
        """Our own sentence again, with only those of its values that may be published."""
        if isinstance(said, list):
            return [*map(self._message, said)]
        if not isinstance(said, Message):
            is_figure = not isinstance(said, str) or _FIGURE.fullmatch(said)
            return said if is_figure else Message("bundle-withheld")
        values = {name: self._value(name, value) for name, value in said.values.items()}
        if said.code == "record-change-setting":
            key = said.values["key"]
            values["key"] = self._setting(key, None)[0]
            for name in ("old", "new"):
                if not code_of(shown := said.values[name]):
                    value = json.dumps(self._setting(key, _loaded(shown))[1], ensure_ascii=False)
                    values[name] = Message("bundle-withheld") if "[withheld" in value else value
        return Message(said.code, **values)

    def _value(self, name: str, value: Any) -> Any:
        if name in ("essays", "names"):
            codes = [code for own, code in self.codes.by_id.items() if quoted(own) in value]
            shown, more = joined(map(quoted, sorted(codes))), re.search(r"(\d+) more$", value)
            return Message("list-more", shown=shown, more=int(more[1])) if more else shown
        if name == "name":
            if value.startswith(("judges.", "conditions.")):
                return self.shown("names", value)
            return self.files.get(value) or Message("bundle-withheld")
        if name in ("old", "new") and isinstance(_loaded(value), float):
            return value
        return value if name in _MESSAGE_VALUES else self._message(value)


def without_folders(text: str) -> str:
    return _FOLDERS.sub("…/", text)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError):
        return text


def _choices(table: type[Settings]) -> Iterator[str]:
    """The settings' defaults, and the words that a type such as `Literal["zh", "en"]` allows."""
    for field in table.model_fields.values():
        yield str(field.default)
        for part in get_args(field.annotation):
            yield from (word for word in (part, *get_args(part)) if isinstance(word, str))
    for kind in table.__subclasses__():
        yield from _choices(kind)
