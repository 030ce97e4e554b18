"""The plan of `status`, laid out as the site's pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from probe_stats.app.keys import Keys
from probe_stats.core.messages import Message, code_of
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import Progress, Step
from probe_stats.study.scoring.scores import scores_path
from probe_stats.study.setup.settings import models

# In the order of the work, each with the plan's steps that it shows.
PAGES = {
    "setup": (),
    "essays": (),
    "gate": ("gate",),
    "pilot": (),
    "freeze": ("essays",),
    "variants": ("variants", "set B"),
    "review": ("review",),
    "register": ("register",),
    "score": ("score",),
    "teachers": ("teachers",),
    "spot_check": ("spot check",),
    "report": ("report",),
    "bundle": (),
}
# Advice that is followed on another page than its step's.
_ELSEWHERE = {
    "status-do-judges": "setup",
    "status-do-rewriter": "setup",
    "status-do-import": "essays",
    "status-do-clean": "essays",
    "status-do-redo": "variants",
}


@dataclass
class Stage:
    page: str
    state: str  # as a step's, or "optional"
    steps: list[Step]
    advice: list[str]


def stages(study: StudyFolder, now: Progress, keys: Keys) -> list[Stage]:
    found = {}
    for page, names in PAGES.items():
        steps = [step for step in now.steps if step.name in names]
        states = {step.state for step in steps}
        state = next(state for state in ("failed", "to do", "done") if state in states | {"done"})
        found[page] = Stage(page, state, steps, [])
    for stage in found.values():
        for step in (step for step in stage.steps if step.advice):
            found[_ELSEWHERE.get(code_of(step.advice) or "", stage.page)].advice.append(step.advice)
    if not found["setup"].advice and found["score"].state != "done":
        found["setup"].advice += _unset(study, keys, found["variants"].state == "done")
    for stage in (found["setup"], found["essays"]):
        stage.state = "to do" if stage.advice else "done"
    if not scores_path(study, pilot=True).exists():
        found["pilot"].state = "optional"
    bundle, report = study.results / "bundle.zip", study.results / "report.html"
    is_fresh = found["report"].state == "done" and bundle.exists()
    if not (is_fresh and bundle.stat().st_mtime >= report.stat().st_mtime):
        found["bundle"].state = "to do"
        if all(step.state == "done" for step in now.steps):
            found["bundle"].advice.append(Message("status-do-bundle"))
    return list(found.values())


def _unset(study: StudyFolder, keys: Keys, has_variants: bool) -> Iterator[str]:
    """A study may do with one judge or no rewriter, so only a new one is reminded of them."""
    config = study.config
    needed = config.judges if has_variants else models(config)
    if keyless := [name for name, judge in needed.items() if keys.state(judge) == "missing"]:
        yield Message("app-do-key", names=keyless)
    if not study.essay_log.path.exists():
        if len(config.judges) < 2:
            yield Message("status-do-judges")
        if config.rewriter is None:
            yield Message("status-do-rewriter")
