"""What a form brings: typed values, and files, which are saved for the steps to read."""

import math
import secrets
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.security import safe_join

from probe_stats.app.wording import say
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables.files import MAX_FILE_BYTES
from probe_stats.study.corpus.files import MAX_ESSAYS

MAX_BYTES = MAX_FILE_BYTES
MAX_FILES = min(MAX_ESSAYS, 2000)
MAX_TYPED_BYTES = 2_000_000


@dataclass(frozen=True)
class Sent:
    """A field named `cap` has the label `app-field-cap`."""

    fields: MultiDict[str, str]
    uploads: MultiDict[str, FileStorage]
    scratch: Path

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).split("\n") if line.strip()]

    def ticked(self, name: str) -> bool:
        return bool(self.text(name))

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
        """Under their own names, which are the essays' ids, in one new folder."""
        folder, paths = self.scratch / secrets.token_hex(8), []
        folder.mkdir()
        for upload in self.uploads.getlist("files"):
            if not (name := (upload.filename or "").replace("\\", "/").rpartition("/")[2]):
                continue
            if name.startswith((".", "~$")):  # what Word and the system leave in a folder
                continue
            if min(name) < " " or (path := safe_join(str(folder), name)) is None:
                raise InputError("app-file-name", name=quoted(name))
            if Path(path).exists():
                raise InputError("app-file-twice", name=quoted(name))
            upload.save(path)
            paths.append(Path(path))
        return paths

    def returned(self) -> list[Path]:
        """Forms that came back: as files, or as text pasted from a chat."""
        paths = self.files()
        if pasted := self.text("pasted"):
            (folder := self.scratch / secrets.token_hex(8)).mkdir()
            paths.append(folder / f"{say('app-pasted-name')}.txt")
            paths[-1].write_text(pasted, "utf-8")
        if not paths:
            raise InputError("app-no-file")
        return paths
