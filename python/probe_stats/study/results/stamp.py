"""What the files in results/ were made from, so that `status` can tell if they still hold."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from probe_stats._version import METHOD
from probe_stats.core.messages import Message
from probe_stats.core.tables import write_file
from probe_stats.core.tables.files import checksum
from probe_stats.study.bundle.unpack import check_files
from probe_stats.study.folder.registration import FILE, current_design
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating import key as rating_key

_FILE = ".made-from.json"
_EDITED_BY_USERS = (".docx", ".xlsx")


class _Stamp(BaseModel):
    records: str = ""
    files: dict[str, str] = {}  # hashes, by path inside results/


def records_hash(study: StudyFolder) -> str:
    """Of all that an analysis reads. Take it first, since scoring may go on meanwhile."""
    names = sorted(path.name for path in study.root.glob("*.jsonl"))
    parts = [str(METHOD), study.config.model_dump_json(), current_design(study).digest]
    for path in (study.root / name for name in (*names, "freeze.json", FILE, rating_key.FILE)):
        converted = study.upgrade.content(path)
        parts.append(hashlib.sha256(converted).hexdigest() if converted else checksum(path))
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def write_stamp(study: StudyFolder, records: str, files: Iterable[Path]) -> None:
    """Call it last: an analysis that is stopped halfway then leaves files that no stamp fits."""
    hashes = {path.relative_to(study.results).as_posix(): checksum(path) for path in files}
    write_file(study.results / _FILE, _Stamp(records=records, files=hashes).model_dump_json())


def results_hold(study: StudyFolder) -> bool:
    """Whether the results are whole, and those of today's records."""
    if study.is_bundle and not (study.results / _FILE).exists():
        return not check_files(study.root)[1]
    stamp = _read(study)
    return stamp.records == records_hash(study) and all(
        path.exists() if path.suffix in _EDITED_BY_USERS else checksum(path) == digest
        for path, digest in ((study.results / name, own) for name, own in stamp.files.items())
    )


def keep_edits(study: StudyFolder, paths: Iterable[Path]) -> Iterator[str]:
    """Rename each document that is not as the last analysis wrote it, and say so."""
    hashes = _read(study).files
    for path in paths:
        if path.suffix in _EDITED_BY_USERS and checksum(path) != hashes.get(path.name):
            names = (path.with_stem(f"{path.stem}-kept-{n}") for n in count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            yield Message("analyze-kept", file=path.name, kept=kept.name)


def _read(study: StudyFolder) -> _Stamp:
    try:
        return _Stamp.model_validate_json((study.results / _FILE).read_bytes())
    except (OSError, ValidationError):
        return _Stamp()


def report_language(study: StudyFolder) -> str:
    """That of the report that is there, or else of the essays."""
    page = study.results / "report.html"
    found = page.exists() and re.search(rb'<html lang="(zh|en)', page.read_bytes())
    return found[1].decode() if found else study.config.language
