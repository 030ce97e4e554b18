"""The plan of `status`, laid out as the site's pages, and the page on which an action is taken."""

from collections.abc import Container
from dataclasses import dataclass, field

from probe_stats.app.keys import Keys
from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import Message, catalogue, joined, words
from probe_stats.core.messages.actions import EDIT, SETTINGS, Action
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import Progress, Step
from probe_stats.study.steps import STEPS

_WORST_FIRST = ("failed", "to do", "optional", "done")
# The pages that are no step's, by the first word of their actions.
OTHERS = {"status": "overview", "fallback": "fallback", EDIT: "edit"}
PAGES = (*(declared.page for declared in STEPS.values()), *OTHERS.values())
# The settings that a form has. Any other is changed in the file's text.
_MODELS = ("judges", "judges.NAME", "rewriter", "model", "base_url", "api_key_env")
_FORMS = dict.fromkeys((*_MODELS, "budget.cap", "scale"), "setup")
_FORMS |= dict.fromkeys(("teachers", "teachers.conditions"), "register")
# The field that sets a key of study.toml, by the key's last part, where their names differ.
_FIELDS = {"max": "top", "scale": "top", "count": "teachers", "essays": "n"}


@dataclass
class Stage:
    """The steps of one page."""

    steps: list[Step] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    lacks_key: bool = False

    @property
    def state(self) -> str:
        states = (step.state for step in self.steps)
        return "to do" if self.lacks_key else min(states, key=_WORST_FIRST.index)


def stages(now: Progress, config: Config, keys: Keys) -> dict[str, Stage]:
    found = {STEPS[step.name].page: Stage() for step in now.every_step}
    advised = {""}
    for step in now.every_step:
        (stage := found[STEPS[step.name].page]).steps.append(step)
        stage.advice += {step.advice} - advised
        advised.add(step.advice)
    # Only the app knows which keys it holds.
    done = {step.name for step in now.every_step if step.state == "done"}
    needed = config.judges if done >= {"variants", "set B"} else config.models
    keyless = [name for name, judge in needed.items() if keys.state(judge) == "missing"]
    if keyless and done.isdisjoint(("score", "card")):
        found["setup"].advice.insert(0, Message("app-do-key", names=keyless))
        found["setup"].lacks_key = True
    return found


def ahead(found: dict[str, Stage]) -> list[str]:
    """The pages with something to do, in order. One that may be skipped brings the next along.

    A change since the registration comes first: to undo it costs nothing, and to follow it may.
    Only an outdated human SD comes before it, since no amendment is accepted until that is mended.
    """
    names = [name for name, stage in found.items() if stage.advice]
    names.sort(key=lambda name: name not in ("freeze", "register") or found[name].state != "failed")
    return names[:2] if names and found[names[0]].state == "optional" else names[:1]


def closed(study: StudyFolder) -> list[str]:
    """The pages that no message leads to, since their step would be refused."""
    try:
        study.for_pilot()
    except ProbeStatsError:
        return ["pilot"]
    return []


def title(page: str) -> str:
    code = next((own.title for own in STEPS.values() if own.page == page), f"app-title-{page}")
    return words(Message(code)).split("|")[-1]


def page_for(action: Action, here: str) -> str | None:
    """The page whose step fits it most closely; `here` wins a tie. None if no page takes it."""
    if action.step == SETTINGS:
        return _FORMS.get(next(iter(action.options)), "edit")
    if "allow-commands" in action.options:  # only a command may let a study run programs
        return None
    fitting = []
    for declared in STEPS.values():
        for name, *options in (command.split(" --") for command in declared.commands):
            if name == action.step and action.options.keys() >= {*options}:
                fitting.append((len(options), declared.page == here, declared.page))
    if fitting:
        return max(fitting, key=lambda fit: fit[:2])[2]
    return OTHERS.get(action.step.partition(" ")[0])


def by_field(error: str, fields: Container[str]) -> str:
    """A mistake in a setting is named by the field that it was typed in, if there is one."""
    if not isinstance(error, Message):
        return error
    if error.code == "join-line":
        return joined((by_field(part, fields) for part in error.values["parts"]), "line")
    key = error.values["key"].rpartition(".")[2] if error.code == "config-mistake" else ""
    if (name := _FIELDS.get(key, key)) in fields and catalogue.has(label := f"app-field-{name}"):
        return Message("app-labelled", label=Message(label), text=error.values["what"])
    return error
