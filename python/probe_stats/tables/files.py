"""Users' files as bytes and text, within the stated limits."""

import io
import os
import zipfile
from pathlib import Path

from probe_stats.errors import InputError, system_cause

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how .xls, .doc and any file with a password begin


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError("file-unreadable", path=path, cause=system_cause(error)) from None
    if too_large or len(data) > limit:
        raise InputError("file-too-large", name=path.name, limit=limit / 1e6)
    return data


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The default thresholds suit prose. A table's commas count as noise, which rules out the right
    # encoding, and its few Latin words count as English, which favours Windows-1252.
    encodings = ["utf_8", "utf_16", "gb18030", "cp1252"]
    best = from_bytes(data, cp_isolation=encodings, threshold=2, language_threshold=0.7).best()
    if best is None:
        raise InputError("file-not-text", name=name)
    return str(best).removeprefix("\ufeff")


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
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("file-unwritable", path=path, cause=system_cause(error)) from None
