"""Users' files as bytes and text, within the stated limits."""

import hashlib
import io
import os
import sys
import threading
import time
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from probe_stats.core.errors import InputError, system_cause
from probe_stats.core.messages import current_language

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how .xls, .doc and any file with a password begin
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"]
# Windows refuses a file that another program holds. A virus scanner or a reader soon lets go.
_HOLDS_FILES = sys.platform == "win32"
_TRIES, _PAUSE = 40, 0.05
T = TypeVar("T")


def patiently(use_file: Callable[[], T]) -> T:
    for _ in range(_TRIES if _HOLDS_FILES else 0):
        with suppress(PermissionError):
            return use_file()
        time.sleep(_PAUSE)
    return use_file()


def check_closed(paths: Iterable[Path]) -> None:
    """Before files that belong together are replaced, so that none is left from an earlier run."""
    for path in filter(Path.is_file, paths if _HOLDS_FILES else ()):
        try:
            patiently(partial(path.open, "r+b")).close()
        except PermissionError:
            raise InputError("file-in-use", path=path) from None


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with patiently(lambda: path.open("rb")) as file:
            # `read` sets aside all that it is asked for, and on Windows that is real memory.
            too_large = (size := os.fstat(file.fileno()).st_size) > limit
            data = b"" if too_large else file.read(size + 1)
            if len(data) > size:  # a pipe has no size
                data += file.read(limit - size)
    except OSError as error:
        raise InputError("file-unreadable", path=path, cause=system_cause(error)) from None
    if too_large or len(data) > limit:
        raise InputError("file-too-large", name=path.name, limit=limit / 1e6)
    return data


def decode(data: bytes, name: str, prose: bool = True) -> str:
    """Prose shows its encoding. A few labels in GBK pass for Windows-1252, so language decides."""
    import chardet

    candidates = _ENCODINGS + ["cp1252"] * (prose or current_language() != "zh")
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=candidates,
        no_match_encoding=candidates[-1],
    )
    try:
        return data.decode(found["encoding"] or "").removeprefix("\ufeff")
    except (LookupError, UnicodeDecodeError):
        raise InputError("file-not-text", name=name) from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path.name)


def check_archive(data: bytes, name: str, limit: int = MAX_UNPACKED_BYTES) -> None:
    """Refuse a zip container (xlsx, docx) that is damaged or unpacks past the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("file-damaged", name=name) from None
    if unpacked > limit:
        raise InputError("file-unpacks-too-large", name=name, limit=limit / 1e6)


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one whole."""
    draft = path.with_name(f".{path.name}.{threading.get_native_id()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            patiently(partial(draft.replace, path))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if _HOLDS_FILES and isinstance(error, PermissionError) and path.is_file():
            raise InputError("file-in-use", path=path) from None
        raise InputError("file-unwritable", path=path, cause=system_cause(error)) from None


def checksum(path: Path) -> str:
    """A file's SHA-256, or "" if there is no such file."""
    if not path.exists():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
