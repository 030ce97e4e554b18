"""The studies that share one cap. It is enough that one of two names the other."""

import os
from pathlib import Path

from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.tables import read_text, write_file
from probe_stats.study.folder.study_folder import StudyFolder

_NAMED_BY = "private/shared_with.txt"  # the folders that have named this one, one a line


def siblings(study: StudyFolder, strict: bool = False) -> list[StudyFolder]:
    """The siblings of siblings too. `strict` stops at a lost one, whose spending is unknown."""
    found, unread = {study.root.resolve(): study}, [] if study.is_bundle else [study]
    while unread:
        here = unread.pop()
        links = dict.fromkeys(_named_by(here.root), _NAMED_BY)
        links |= dict.fromkeys(here.config.budget.shared_with, "study.toml")
        for link, file in links.items():
            if "\0" in link or not (here.root / link / "study.toml").is_file():
                if strict:
                    raise Stopped("call-sibling-lost", folder=link, file=here.root / file)
            elif (root := (here.root / link).resolve()) not in found:
                unread.append(found.setdefault(root, _opened(root, study)))
    return list(found.values())[1:]


def introduce(study: StudyFolder) -> None:
    """Tell each folder that it names, so that the other counts this one's spending too."""
    here = study.root.resolve()
    for link in () if study.is_bundle else study.config.budget.shared_with:
        known = _named_by(root := (here / link).resolve())
        if here not in {root, *((root / name).resolve() for name in known)}:
            lines = [*known, link_to(here, root)]
            write_file(root / _NAMED_BY, "".join(f"{line}\n" for line in lines))


def link_to(folder: Path, start: Path) -> str:
    try:
        return Path(os.path.relpath(folder, start)).as_posix()
    except ValueError:  # on another drive
        return folder.as_posix()


def _named_by(root: Path) -> list[str]:
    path = root / _NAMED_BY
    lines = read_text(path).splitlines() if path.exists() and path.stat().st_size else []
    return [line for line in lines if line.strip()]


def _opened(root: Path, study: StudyFolder) -> StudyFolder:
    try:
        sibling = StudyFolder(root)
    except InputError as error:
        raise InputError("call-sibling-unreadable", folder=root, cause=error.message) from None
    if (theirs := sibling.config.budget.currency) != (ours := study.config.budget.currency):
        raise InputError("call-sibling-currency", folder=root, theirs=theirs, ours=ours)
    return sibling
