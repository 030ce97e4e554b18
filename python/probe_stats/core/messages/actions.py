"""What a message asks its reader to do, as data. `actions.toml` gives each message's actions.

The message's own words name no command, flag or button. A face adds the one that it has.
"""

import sys
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

SETTINGS = "settings"  # the step of changing study.toml; its options are the keys
EDIT = "edit"  # the step of changing a prompt; its argument is the file
KEY = "key"  # the step of giving an API key; its argument is the variable that holds it


@dataclass(frozen=True)
class Action:
    step: str  # such as "corpus freeze"; empty for the step that was just taken
    arguments: tuple[str, ...]
    options: dict[str, tuple[str, ...]]  # each with its values; a switch has none

    @property
    def command(self) -> str:
        from probe_stats.core.processes import as_typed

        if self.step == SETTINGS:
            keys = (" = ".join([key, *given]) for key, given in self.options.items())
            return f"study.toml: {', '.join(keys)}"
        if self.step == EDIT:
            return self.arguments[0]
        if self.step == KEY:
            setting = "set" if sys.platform == "win32" else "export"
            return f"{setting} {self.arguments[0]}=..."
        start = ["probe-stats", *self.step.split()] if self.step else []
        flags = (word for name, given in self.options.items() for word in (f"--{name}", *given))
        return as_typed(*start, *self.arguments, *flags)


@cache
def declared() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def actions_for(code: str, values: Mapping[str, object]) -> list[Action]:
    return [_read(line, values) for line in declared().get(code, "").split(";") if line]


def _read(line: str, values: Mapping[str, object]) -> Action:
    def filled(words: list[str]) -> tuple[str, ...]:
        return tuple(Template(word).substitute(defaultdict(str, values)) for word in words)

    head, *flags = (part.split() for part in line.split("--"))
    step = [word for word in head if word.isalpha() and word.islower()]
    options = {filled(flag)[0]: filled(flag)[1:] for flag in flags}
    given = {name: own for name, own in options.items() if all(own)}
    return Action(" ".join(step), filled(head[len(step) :]), given)
