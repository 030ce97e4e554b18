"""The commands of a study against the steps that they name."""

import inspect

import click
import pytest

from probe_stats.cli.steps import STEPS, function_of
from support import spawn

COMMANDS = {
    f"{name} {own.name}" if isinstance(command, click.Group) else name: own
    for name, command in STEPS.commands.items()
    for own in getattr(command, "commands", {name: command}).values()
}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_an_argument_of_the_step(name):
    command = COMMANDS[name]
    signature = inspect.signature(function_of(command.callback.args[0]))
    given = {option.name for option in command.params} - {"output_format", "allow_commands"}
    signature.bind(**dict.fromkeys(given | {"listener"} & signature.parameters.keys()))


@pytest.mark.parametrize("name", ["fit", "analyze"])
def test_help_needs_neither_r_nor_statistics(name):
    done = spawn(name, "--help", env={"PROBE_STATS_R": "none", "PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert loaded.isdisjoint({"numpy", "pandas", "scipy", "pydantic"})
