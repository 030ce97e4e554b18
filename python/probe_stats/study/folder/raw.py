"""A study's files as plain data, for a migration to change."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import RootModel, ValidationError
from pydantic_core import to_json

from probe_stats.core.errors import InputError
from probe_stats.core.tables import read_bytes, read_text
from probe_stats.study.folder.log import Log

Json = dict[str, Any]
_Any = RootModel[Json]


class Files:
    """Writes nothing. `settings` is study.toml, with its comments."""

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
