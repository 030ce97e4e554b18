"""A folder of an older format is read as today's, and is converted when it is first written to.

So looking at a folder never changes it, and a bundle or a read-only folder opens like any other.
"""

from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from probe_stats.collect.log import lock_path
from probe_stats.core.errors import InputError, system_cause
from probe_stats.core.tables import read_bytes, write_file
from probe_stats.study.folder.config import FORMAT, load_config

SETTINGS = "study.toml"


class Upgrade:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.config = load_config(root / SETTINGS)
        self._format = self.config.format
        if text := self.content(root / SETTINGS):
            self.config = load_config(root / SETTINGS, text.decode())

    def content(self, path: Path) -> bytes | None:
        """What the file holds in today's format, unless that is what is on disk."""
        return self._pending().get(path.relative_to(self._root).as_posix())

    def save(self) -> None:
        """Each file is replaced in one step, and study.toml last, so a kill only postpones this."""
        if not self._pending():
            return
        with ExitStack() as locks:
            try:
                for path in (self._root / SETTINGS, *sorted(self._root.glob("*.jsonl"))):
                    locks.enter_context(FileLock(lock_path(path)))
            except OSError as error:
                cause = system_cause(error)
                raise InputError("file-unwritable", path=self._root, cause=cause) from None
            pending = self._pending()  # another process may have been first
            for name in pending if len(pending) > 1 else ():
                kept = self._root / "private" / f"format-{self._format}" / name
                if (old := self._root / name).exists() and not kept.exists():
                    write_file(kept, read_bytes(old, old.stat().st_size))
            for name, content in pending.items():
                write_file(self._root / name, content)
        self._format = FORMAT

    def _pending(self) -> dict[str, bytes]:
        if self._format == FORMAT:
            return {}
        paths = [self._root / SETTINGS, *self._root.glob("[!.]*.json*")]
        paths += (*self._root.glob("private/*.json"), *self._root.glob("prompts/**/[!.]*.txt"))
        stamps = frozenset((p, (s := p.stat()).st_mtime_ns, s.st_size) for p in paths)
        return _converted(self._root.resolve(), stamps)


@lru_cache(maxsize=4)
def _converted(root: Path, _stamps: object) -> dict[str, bytes]:
    from probe_stats.study.folder.migrate import STEPS, Files

    if (old := load_config(root / SETTINGS).format) == FORMAT:
        return {}
    files = Files(root)
    try:
        for step in (step for n in range(old, FORMAT) for step in STEPS[n]):
            step(files)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError("folder-old-damaged", folder=root, why=repr(error)) from None
    files.settings["format"] = FORMAT
    return files.changed()
