"""What a registration fixes, and how a study differs from it.

Settings are stored with their defaults filled in and compared key by key. So a default that a
later release changes is noticed, and a key that it adds counts only once somebody sets it.
[questions] is registered too, but may change freely: what is new in it is then exploratory.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from probe_stats._version import METHOD, __version__
from probe_stats.collect.judges.judge import OPERATIONAL
from probe_stats.collect.records import UNKNOWN, Essay, Record, text_hash
from probe_stats.collect.registry import JUDGES
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, Stored
from probe_stats.core.settings import Scale, leaves
from probe_stats.core.tables.files import decode, read_bytes
from probe_stats.study.folder.config import Config, FurtherQuestions
from probe_stats.study.folder.study_folder import StudyFolder

FILE = "registration.json"

# A title, a budget or a drift check changes no score, and each variant records its own rewriter.
_UNREGISTERED = {"format", "title", "by", "budget", "drift_texts", "rewriter"}
_QUESTIONS = "questions."
_LITTER = ("~", ".bak", ".swp", ".tmp", "Thumbs.db", "desktop.ini")


class RegisteredDesign(BaseModel):
    """Everything that may not change without an amendment."""

    settings: dict[str, Any]  # by dotted key, such as "conditions.expand.ratio"
    human_sd: float | None
    essays: dict[str, str]  # hashes, by id
    files: dict[str, str]  # hashes, by path inside the study
    reserve: dict[str, str] = {}  # hashes by id, in the order in which they join the sample

    @property
    def digest(self) -> str:
        fixed = self.model_dump(include={"settings", "human_sd", "essays", "files"})
        return _digest(fixed | {"reserve": [*self.reserve.items()]} if self.reserve else fixed)

    @property
    def idle_settings(self) -> set[str]:
        """A simulated judge's keys, which every other judge holds too, to no effect."""
        simulated = [name for name, kind in JUDGES.kinds.items() if kind.simulated]
        prefixes = tuple(
            key.removesuffix("provider") + idle
            for key, value in self.settings.items()
            if key.endswith(".provider") and value not in simulated
            for idle in ("effects.", "noise")
        )
        return {key for key in self.settings if key.startswith(prefixes)}


class Registration(Record):
    number: int  # 1, then one more for each amendment
    digest: str
    public_digest: str = ""  # in a bundle, the hash of `design` as it is published
    design: RegisteredDesign
    version: str  # of probe-stats
    method: int  # the version of the statistical methods
    reason: Stored = ""  # why it was amended
    changes: list[Stored] = []
    human_sd_source: Stored
    pilot_overlap: list[str] = []
    calls_before: int = 0  # scoring calls, the pilot's apart, on record when it was made
    data_files: dict[str, str] = {}  # hashes of the release's own lists; reported, not enforced

    @property
    def scale(self) -> Scale:
        return Scale(min=self.design.settings["scale.min"], max=self.design.settings["scale.max"])

    @property
    def questions(self) -> FurtherQuestions:
        settings = self.design.settings
        known = {key: settings.get(_QUESTIONS + key) for key in FurtherQuestions.model_fields}
        try:
            return FurtherQuestions.model_validate(known)
        except ValidationError as error:
            raise InputError("folder-damaged", name=FILE, why=error.errors()[0]["msg"]) from None

    @property
    def rubric(self) -> str:
        name = f"prompts/scoring/rubric.{self.design.settings['language']}.txt"
        return self.design.files.get(name, UNKNOWN)

    @property
    def counter(self) -> tuple[str, str | None]:
        """What a variant's length and idioms are counted by."""
        settings = self.design.settings
        return settings["language"], self.design.files.get(settings.get("text.idiom_lexicon", ""))

    @property
    def changes_rules(self) -> bool:
        """Whether this amendment changed a decision rule, or the human SD that it is stated in."""
        return any(
            change.code == "record-change-human-sd"
            or change.values.get("key", "").startswith("hypotheses.")
            for change in self.changes
            if isinstance(change, Message)
        )


class Registrations(BaseModel):
    """registration.json: every registration, oldest first. The last one holds."""

    registrations: list[Registration] = Field(min_length=1)


def registrations(study: StudyFolder) -> list[Registration]:
    """An exploratory study has none on record. Its design as it stands today takes their place."""
    if document := study.read_document(FILE, Registrations):
        return document.registrations
    if not (study.config.exploratory and (freeze := study.freeze())):
        return []
    design, made = current_design(study), freeze.model_dump(include={"at"})
    made |= {"number": 1, "version": __version__, "method": METHOD}
    source = freeze.human_sd_source
    return [Registration(digest=design.digest, design=design, human_sd_source=source, **made)]


def before_scoring(history: Sequence[Registration]) -> Registration | None:
    """The last registration that was made before any scoring call."""
    binding = (made for made in reversed(history) if not made.design.settings.get("exploratory"))
    return next((made for made in binding if not made.calls_before), None)


def file_hash(path: Path) -> str:
    """Of the text, so that saving a file with other line ends or another encoding is no change."""
    return _decoded_hash(read_bytes(path), path.name)


@lru_cache(maxsize=128)  # each step compares every prompt with its registration, several times
def _decoded_hash(data: bytes, name: str) -> str:
    return text_hash(decode(data, name).replace("\r\n", "\n"))


def current_design(study: StudyFolder) -> RegisteredDesign:
    freeze = study.freeze()
    files = [
        path.relative_to(study.root).as_posix()
        for path in sorted((study.root / "prompts").rglob("*"))
        if not path.name.startswith((".", "~")) and not path.name.endswith(_LITTER)
    ]
    files += study.config.files
    if lexicon := study.config.text.idiom_lexicon:
        files.append(lexicon)
    hashes = {name: _essay_hash(essay) for name, essay in study.frozen().items()}
    reserve = {name: hashes[name] for name in freeze.reserve} if freeze else {}
    return RegisteredDesign(
        settings=_settings(study.config),
        human_sd=freeze.human_sd if freeze else None,
        essays={name: digest for name, digest in hashes.items() if name not in reserve},
        reserve=reserve,
        files={name: file_hash(path) for name in files if (path := study.root / name).is_file()},
    )


def changes_since(registration: Registration, study: StudyFolder) -> list[str]:
    """One line for each difference between the study as it stands and a registration."""
    then, now = registration.design, current_design(study)
    keys = dict.fromkeys([*then.settings, *_settings(study.config, exclude_defaults=True)])
    tables, kept = _tables(then.settings | now.settings), _tables(now.settings)
    removed = [name for name in tables if name not in kept]
    changes: list[str] = [Message("record-change-item", name=n, how="removed") for n in removed]
    changes += [
        setting_change(key, then.settings.get(key), now.settings.get(key))
        for key in keys
        if then.settings.get(key) != now.settings.get(key) and key not in _UNREGISTERED
        if not key.startswith(_QUESTIONS) and _table_of(key, tables) not in removed
    ]
    if then.human_sd != now.human_sd:
        old, new = (_shown(sd and float(f"{sd:.4g}")) for sd in (then.human_sd, now.human_sd))
        changes.append(Message("record-change-human-sd", old=old, new=new))
    for how, names in _differences(then.essays, now.essays):
        changes.append(Message("record-change-essays", how=how, names=listed(names, 6)))
    for how, names in _differences(then.reserve, now.reserve):
        changes.append(Message("deviation-reserve", how=how, names=listed(names, 6)))
    if then.reserve.keys() == now.reserve.keys() and [*then.reserve] != [*now.reserve]:
        changes.append(Message("deviation-reserve-order"))
    for how, names in _differences(then.files, now.files):
        changes.extend(Message("record-change-item", name=name, how=how) for name in names)
    if then.digest != (registration.public_digest or registration.digest):
        changes.append(Message("record-change-edited"))
    return changes


def question_changes(registration: Registration, config: Config) -> list[str]:
    """The differences in [questions], which stop nothing."""
    then, now = registration.questions.model_dump(), config.questions.model_dump()
    return [setting_change(_QUESTIONS + k, then[k], now[k]) for k in now if then[k] != now[k]]


def amended_tables(then: Registration, now: Registration) -> dict[str, str | None]:
    """Which of "scale", "judges.NAME" and "conditions.NAME" differ, with the kind that each was."""
    old, new = then.design.settings, now.design.settings
    tables = ["scale", *_tables(old | new)]
    changed = {_table_of(key, tables) for key in old | new if old.get(key) != new.get(key)}
    return {name: old.get(f"{name}.kind") for name in tables if name in changed}


def setting_change(key: str, old: object, new: object) -> str:
    return Message("record-change-setting", key=key, old=_shown(old), new=_shown(new))


def _settings(config: Config, exclude_defaults: bool = False) -> dict[str, Any]:
    settings = config.model_dump(
        mode="json", exclude=_UNREGISTERED, exclude_none=True, exclude_defaults=exclude_defaults
    )
    for judge in settings.get("judges", {}).values():
        for key in OPERATIONAL:
            judge.pop(key, None)
    return {".".join(path): value for path, value in leaves(settings)}


def _tables(settings: Mapping[str, Any]) -> list[str]:
    """Each "judges.NAME" and "conditions.NAME"."""
    return [key.rpartition(".")[0] for key in settings if key.endswith((".provider", ".kind"))]


def _table_of(key: str, tables: Sequence[str]) -> str | None:
    """The longest that fits, since a name can hold a dot: "glm-4.5" beside "glm-4"."""
    return max((name for name in tables if key.startswith(f"{name}.")), key=len, default=None)


def _essay_hash(essay: Essay) -> str:
    """Built on the texts' hashes, so that a bundle which withholds them gives the same."""
    scale = essay.human_scale and [essay.human_scale.min, essay.human_scale.max]
    texts = [text_hash(text) for text in (essay.title, essay.task, essay.text)]
    return _digest([*texts, essay.human_score, scale])


def _digest(value: object) -> str:
    return text_hash(json.dumps(value, sort_keys=True))


def _differences(then: dict[str, str], now: dict[str, str]) -> list[tuple[str, list[str]]]:
    groups = {
        "changed": [name for name in then if name in now and then[name] != now[name]],
        "added": [name for name in now if name not in then],
        "removed": [name for name in then if name not in now],
    }
    return [(what, names) for what, names in groups.items() if names]


def _shown(value: object) -> str:
    return Message("record-value-unset") if value is None else json.dumps(value, ensure_ascii=False)
