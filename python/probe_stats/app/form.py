"""What a form brings: typed values, and files, which are saved for the steps to read."""

import math
import re
import secrets
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.security import safe_join

from probe_stats.app.workspace import Session
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message, words
from probe_stats.core.tables.files import MAX_FILE_BYTES
from probe_stats.study.corpus.entries import MAX_ESSAYS
from probe_stats.study.folder.study_folder import StudyFolder

MAX_BYTES = MAX_FILE_BYTES
MAX_FILES = min(MAX_ESSAYS, 2000)
MAX_TYPED_BYTES = 2_000_000


@dataclass
class Form:
    """A field has the name of the command's option. `cap` has the label `app-field-cap`."""

    fields: MultiDict[str, str]
    uploads: MultiDict[str, FileStorage]
    session: Session
    query: dict[str, Any] = field(default_factory=dict)  # of the address to go on to

    @cached_property
    def study(self) -> StudyFolder:
        return StudyFolder(self.session.root)

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    def texts(self, *names: str) -> dict[str, Any]:
        """By name, and None where nothing was typed."""
        return {name: self.text(name) or None for name in names}

    def ticked(self, name: str) -> bool:
        return bool(self.text(name))

    def ticks(self, *names: str) -> dict[str, Any]:
        return {name: self.ticked(name) for name in names}

    def optional(self, name: str) -> float | None:
        return self.number(name) if self.text(name) else None

    def number(self, name: str) -> float:
        """An input method's full-width digits count. A whole number stays whole in study.toml."""
        try:
            value = float(unicodedata.normalize("NFKC", self.text(name)).replace("。", "."))
        except ValueError:
            value = math.nan
        if not abs(value) < 1e9:
            raise InputError("app-not-a-number", field=Message(f"app-field-{name}"))
        return int(value) if value.is_integer() else value

    def count(self, name: str) -> int:
        if not isinstance(value := self.number(name), int) or value < 1:
            raise InputError("app-not-a-count", field=Message(f"app-field-{name}"))
        return value

    def files(self) -> list[Path]:
        """In one new folder, under their own names, which are the essays' ids.

        Text that was pasted from a chat is one more file.
        """
        (folder := self.session.scratch / secrets.token_hex(8)).mkdir()
        paths: list[Path] = []

        def place(name: str) -> Path:
            # Two classes may each have a 成绩.xlsx.
            taken = {path.name.lower() for path in paths}
            inside = folder / str(len(paths) + 1) if name.lower() in taken else folder
            if min(name) < " " or (path := safe_join(str(inside), name)) is None:
                raise InputError("app-file-name", name=quoted(name))
            inside.mkdir(exist_ok=True)
            paths.append(Path(path))
            return Path(path)

        for upload in self.uploads.getlist("files"):
            name = (upload.filename or "").replace("\\", "/").rpartition("/")[2]
            if name and not name.startswith((".", "~$")):  # as Word and the system leave them
                upload.save(place(name))
        if pasted := self.text("pasted"):
            place(f"{words(Message('app-pasted-name'))}.txt").write_text(pasted, "utf-8")
        if not paths:
            raise InputError("app-no-file")
        return paths

    def batch(self) -> list[Path]:
        """The files that an earlier form brought."""
        folder = self.session.scratch / self.text("batch")
        if not (re.fullmatch(r"[0-9a-f]+", self.text("batch")) and folder.is_dir()):
            raise InputError("app-files-gone")
        return sorted(folder.iterdir())
