"""Which judge or condition of study.toml is which in the records, whatever it is called today.

Each is recorded under its first name for good, and read back under its present one. A renamed
table is known by its settings, which names.json keeps.
"""

import json
import threading
from collections.abc import Callable
from typing import Literal, TypeVar

from pydantic import BaseModel

from probe_stats.collect.judges.judge import OPERATIONAL, Judge
from probe_stats.collect.records import text_hash
from probe_stats.study.folder.config import Config

What = Literal["judge", "condition"]  # as the field of a record is called
R = TypeVar("R", bound=BaseModel)


class Named(BaseModel, frozen=True):
    what: What
    name: str  # in study.toml, when this was written
    recorded: str  # in the records
    settings: str  # a hash
    address: str = ""  # a hash too: two servers may offer different models under one name
    restart: int | None = None

    def is_alike(self, other: "Named") -> bool:
        return self.settings == other.settings and self.address in ("", other.address)


class NameList(BaseModel):
    names: list[Named]  # also of tables that have gone, which may come back


class Names:
    def __init__(
        self, config: Config, saved: NameList | None, write: Callable[[NameList], None]
    ) -> None:
        self._saved, self._write, self._saving = saved, write, threading.Lock()
        known = saved.names if saved else []
        tables = [judge_named(name, judge) for name, judge in config.judges.items()]
        tables += [condition_named(name, own.settings) for name, own in config.conditions.items()]
        was = _matched(tables, known)
        taken = {(old.what, old.recorded) for old in known}
        self.renamed = [(old, new.name) for new, old in was.items() if old.name != new.name]
        present = []
        for table in tables:
            recorded, n = table.name, 1
            while table not in was and (table.what, recorded) in taken:
                recorded = f"{table.name},{(n := n + 1)}"  # no name in study.toml has a comma
            recorded = was[table].recorded if table in was else recorded
            present.append(table.model_copy(update={"recorded": recorded}))
        self._list = NameList(names=[*(old for old in known if old not in was.values()), *present])
        moved = [table for table in present if table.name != table.recorded]
        # What another table once left under a name is not its present holder's.
        self._today = {(t.what, t.name): f"{t.name},earlier" for t in moved}
        self._today |= {(t.what, t.recorded): t.name for t in moved}
        self._recorded = {(what, name): old for (what, old), name in self._today.items()}

    def recorded(self, what: What, name: str) -> str:
        """The name that records and their keys have."""
        return _mapped(self._recorded, what, name)

    def today(self, what: What, recorded: str) -> str:
        return _mapped(self._today, what, recorded)

    def as_recorded(self, record: R) -> R:
        return _translated(self._recorded, record)

    def as_today(self, record: R) -> R:
        return _translated(self._today, record)

    def save(self) -> None:
        with self._saving:
            if self._saved != self._list:
                self._write(self._list)
                self._saved = self._list


def _mapped(names: dict[tuple[What, str], str], what: What, name: str) -> str:
    base, *prompt_set = name.partition("@")
    return "".join([names.get((what, base), base), *prompt_set])


def _translated(names: dict[tuple[What, str], str], record: R) -> R:
    if not names:
        return record
    fields: tuple[What, ...] = ("judge", "condition")
    held = (what for what in fields if what in type(record).model_fields)
    return record.model_copy(update={w: _mapped(names, w, getattr(record, w)) for w in held})


def _matched(tables: list[Named], known: list[Named]) -> dict[Named, Named]:
    """What each table was: itself unchanged, else one with its settings, else one with its name."""
    was: dict[Named, Named] = {}
    for by_name, by_settings in ((True, True), (False, True), (True, False)):
        for table in tables:
            for old in reversed(known):
                if (
                    (old.what, old.restart) == (table.what, table.restart)
                    and (old.name == table.name or not by_name)
                    and (old.is_alike(table) or not by_settings)
                    and old not in was.values()
                ):
                    was.setdefault(table, old)
    return was


def _hash(value: object) -> str:
    return text_hash(json.dumps(value, sort_keys=True))[:16]


def judge_named(name: str, judge: Judge) -> Named:
    return Named(
        what="judge",
        name=name,
        recorded=name,
        settings=_hash(judge.model_dump(exclude=OPERATIONAL, exclude_defaults=True)),
        address=_hash(judge.base_url) if judge.base_url else "",
        restart=judge.restart,
    )


def condition_named(name: str, settings: object) -> Named:
    return Named(what="condition", name=name, recorded=name, settings=_hash(settings))
