"""Steps that read a study and then write to it take turns, in threads and in processes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from filelock import FileLock, Timeout

from probe_stats.core.errors import Stopped
from probe_stats.study.folder.study_folder import StudyFolder

P = ParamSpec("P")
T = TypeVar("T")
_PATIENCE = 120  # seconds


@contextmanager
def changing(root: Path) -> Iterator[None]:
    """A thread may take it again. Calls have a lock of their own, which is held for hours."""
    lock = FileLock(root.resolve() / ".changing.lock", is_singleton=True)
    try:
        lock.acquire(_PATIENCE)
    except Timeout:
        raise Stopped("folder-busy") from None
    try:
        yield
    finally:
        lock.release()


def takes_turns(
    step: Callable[Concatenate[StudyFolder, P], T],
) -> Callable[Concatenate[StudyFolder, P], T]:
    @wraps(step)
    def alone(study: StudyFolder, /, *args: P.args, **options: P.kwargs) -> T:
        with changing(study.root):
            return step(study, *args, **options)

    return alone
