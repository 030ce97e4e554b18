"""The studies that the site shows, and what it holds in memory for each."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from probe_stats.app.jobs import Elsewhere, Job
from probe_stats.app.keys import Keys
from probe_stats.core.errors import InputError
from probe_stats.core.outcome import Outcome
from probe_stats.study.folder.calls import is_calling
from probe_stats.study.setup.init import DEMO, numbered

HERE = "~"  # in an address, the study that is the workspace's own folder
_USUAL_FOLDER = "probe-stats-studies"


@dataclass
class Session:
    """Nothing here is needed to go on with a study: its folder has all of that."""

    name: str
    root: Path
    keys: Keys
    scratch: Path  # for uploads; removed when the app ends
    page: str = "overview"  # where the last step was taken
    last: Outcome | Job | None = None  # what that step did, or is doing
    turn: threading.Lock = field(default_factory=threading.Lock)

    @property
    def job(self) -> Job | Elsewhere | None:
        """The step that is running."""
        if isinstance(self.last, Job) and self.last.outcome is None:
            return self.last
        return Elsewhere(self.root) if is_calling(self.root) else None

    @property
    def outcome(self) -> Outcome | None:
        return self.last.outcome if isinstance(self.last, Job) else self.last


class Workspace:
    """A folder that is a study, holds studies, or will."""

    def __init__(self, folder: Path | None, scratch: Path) -> None:
        usual = Path() if _is_study(Path()) else Path.home() / _USUAL_FOLDER
        self.root, self._named = (folder or usual).resolve(), folder is not None
        self.keys, self._scratch = Keys(self.root), scratch
        self._sessions: dict[str, Session] = {}

    def names(self) -> list[str]:
        inside = sorted(path.parent.name for path in self.root.glob("*/study.toml"))
        return [HERE] * _is_study(self.root) + [name for name in inside if name != HERE]

    def find(self, name: str) -> Session:
        if name not in self._sessions and name not in self.names():
            raise InputError("app-no-study")
        return self._session(name)

    def start(self, stem: str = "") -> Session:
        """A folder that the user named becomes the first study itself, as with `init DIR`."""
        if not stem and self._named and all(name.startswith(DEMO) for name in self.names()):
            return self._session(HERE)
        vacant = (name for name in numbered(stem or "study") if not (self.root / name).exists())
        return self._session(next(name for name in vacant if name not in self._sessions))

    def _session(self, name: str) -> Session:
        root = self.root if name == HERE else self.root / name
        keys = Keys(root, self.keys.held)
        return self._sessions.setdefault(name, Session(name, root, keys, self._scratch))

    @property
    def jobs(self) -> list[Job]:
        return [job for own in self._sessions.values() if isinstance(job := own.job, Job)]

    def close(self) -> None:
        for job in (jobs := self.jobs):
            job.stop()
        for job in jobs:
            job.wait()


def _is_study(folder: Path) -> bool:
    return (folder / "study.toml").is_file()
