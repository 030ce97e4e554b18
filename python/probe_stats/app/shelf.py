"""The studies that the site shows, and what it holds in memory for each."""

import itertools
import threading
from dataclasses import dataclass, field
from pathlib import Path

from probe_stats.app.jobs import Job, Outcome
from probe_stats.app.keys import Keys
from probe_stats.core.errors import InputError
from probe_stats.study.folder.study_folder import StudyFolder

HERE = "~"  # in an address, the study that is the shelf's own folder
DEMO = "probe-stats-demo"
_USUAL_FOLDER = "probe-stats-studies"


@dataclass
class Desk:
    """Nothing here is needed to go on with a study: its folder has all of that."""

    name: str
    root: Path
    keys: Keys
    scratch: Path  # for uploads; removed when the app ends
    job: Job | None = None
    outcome: Outcome | None = None  # of the last action
    turn: threading.Lock = field(default_factory=threading.Lock)

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    def open(self) -> StudyFolder:
        return StudyFolder(self.root)


class Shelf:
    """A folder that is a study, holds studies, or will."""

    def __init__(self, folder: Path | None, scratch: Path) -> None:
        usual = Path() if _is_study(Path()) else Path.home() / _USUAL_FOLDER
        self.root, self._named = (folder or usual).resolve(), folder is not None
        self.keys, self._scratch = Keys(), scratch
        self._desks: dict[str, Desk] = {}

    def names(self) -> list[str]:
        inside = sorted(path.parent.name for path in self.root.glob("*/study.toml"))
        return [HERE] * _is_study(self.root) + [name for name in inside if name != HERE]

    def desk(self, name: str) -> Desk:
        if name not in self._desks and name not in self.names():
            raise InputError("app-no-study")
        return self._desk(name)

    def new_desk(self, stem: str = "") -> Desk:
        """A folder that the user named becomes the first study itself, as with `init DIR`."""
        if not stem and self._named and all(name.startswith(DEMO) for name in self.names()):
            return self._desk(HERE)
        stem = stem or "study"
        names = (stem if n == 1 else f"{stem}-{n}" for n in itertools.count(1))
        return self._desk(
            next(n for n in names if not ((self.root / n).exists() or n in self._desks))
        )

    def _desk(self, name: str) -> Desk:
        root = self.root if name == HERE else self.root / name
        return self._desks.setdefault(name, Desk(name, root, self.keys, self._scratch))

    @property
    def busy(self) -> bool:
        return any(desk.busy for desk in self._desks.values())

    def close(self) -> None:
        jobs = [desk.job for desk in self._desks.values() if desk.job]
        for job in jobs:
            job.stop()
        for job in jobs:
            job.wait()


def _is_study(folder: Path) -> bool:
    return (folder / "study.toml").is_file()
