"""Open a stranger's bundle: nothing is written outside one folder, and nothing in it is run."""

import re
import sys
import zipfile
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from probe_stats._version import METHOD
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import read_text
from probe_stats.core.tables.files import checksum
from probe_stats.study.folder.study_folder import MANIFEST, StudyFolder

CHECKSUMS = "SHA256SUMS"
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_FILES = 5_000
_DEVICE = re.compile(r"(^|/)(con|prn|aux|nul|com\d|lpt\d) *(\.|/|$)")
# What a reader leaves behind: a file manager's files, the lock of an open document, and the tables
# that replicate.R writes.
_LITTER = re.compile(
    r"(^|/)(__MACOSX/|(\.DS_Store|Thumbs\.db|desktop\.ini|~\$[^/]*|\.~lock\.[^/]*#)$)"
    r"|^results/replicate_\w+\.csv$"
)


class _Manifest(BaseModel):
    method: int = Field(ge=1)


def open_bundle(root: Path) -> tuple[StudyFolder, int]:
    """Its study, and the version of the statistical methods that made its tables."""
    study = StudyFolder(root)
    if (manifest := study.read_document(MANIFEST, _Manifest)) is None:
        raise InputError("verify-file-missing", file=MANIFEST)
    if manifest.method > METHOD:
        raise InputError("verify-newer-method", method=manifest.method)
    if not _is_inside(study.config.text.idiom_lexicon or ""):
        raise InputError("verify-lexicon-outside")
    return study, manifest.method


def unpack(path: Path, folder: Path) -> Path:
    """Unpack into `folder`, and return the study's root in it. A folder is used where it lies."""
    if not path.exists():
        raise InputError("verify-no-file", path=path)
    if not path.is_dir():
        _extract(path, folder)
    top = path if path.is_dir() else folder
    # Zipping an unpacked bundle again puts it one level down.
    for found in (top / CHECKSUMS, *top.glob(f"*/{CHECKSUMS}")):
        if found.is_file():
            return found.parent
    raise InputError("verify-no-bundle", file=path.name, checksums=CHECKSUMS)


def _extract(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_FILES or sum(e.file_size for e in entries) > MAX_UNPACKED_BYTES:
                size = MAX_UNPACKED_BYTES / 1e9
                raise InputError("verify-too-large", file=path.name, files=MAX_FILES, size=size)
            for name, times in Counter(map(_as_stored, archive.namelist())).items():
                if not _is_inside(name) or (sys.platform == "win32" and _DEVICE.search(name)):
                    raise InputError("verify-path-outside", file=path.name, path=quoted(name))
                if times > 1:  # a reader might be shown the other one
                    raise InputError("verify-path-twice", file=path.name, path=quoted(name))
            archive.extractall(folder)  # writes a link as a plain file
    except InputError:  # it is a ValueError too
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError("verify-bad-zip", file=path.name, cause=error) from None


def _as_stored(name: str) -> str:
    """Windows ignores case, and a final dot or space."""
    return name.lower().rstrip(". ") or name if sys.platform == "win32" else name


def renamed(value: Any, old: str, new: str) -> Any:
    """A message that names the bundle, and not the scratch folder that it was unpacked into."""
    if isinstance(value, Message):
        return Message(value.code, **{k: renamed(v, old, new) for k, v in value.values.items()})
    return value.replace(old, new) if isinstance(value, str) else value


def _is_inside(name: str) -> bool:
    return not re.search(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)", name)


def check_files(root: Path) -> tuple[int, list[str]]:
    """How many files have a recorded checksum, and how the folder differs from that record."""
    lines = (line.partition("  ") for line in read_text(root / CHECKSUMS).splitlines())
    listed = {name: digest for digest, _, name in lines if name}
    present = {p.relative_to(root).as_posix(): p for p in sorted(root.rglob("*")) if p.is_file()}
    problems: list[str] = []
    for name, digest in listed.items():
        if name not in present:
            problems.append(Message("verify-file-missing", file=name))
        elif checksum(present[name]) != digest:
            problems.append(Message("verify-file-changed", file=name))
    added = (n for n in present if n not in listed and n != CHECKSUMS and not _LITTER.search(n))
    return len(listed), problems + [Message("verify-file-added", file=name) for name in added]
