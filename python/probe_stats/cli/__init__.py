"""The command line: parse, call, print. What a command needs loads only when it is run."""

import atexit
import gc
import glob
import importlib.util
import io
import os
import sys
from typing import Any

import click

from probe_stats._version import __version__
from probe_stats.cli._help import WordedContext, translate_click, worded
from probe_stats.cli._interrupt import clean_ctrl_c
from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import Message, words

# Each name is a module that defines `command`, or else a command of steps.py.
_SECTIONS = {
    "start": "probe app demo doctor",
    "table": "fit audit power agreement",
    "study": "init gate corpus perturb variants review register score rate analyze bundle verify",
    "anytime": "status run fallback compare",
}
_START_R = ("fit", "compare", "demo", "analyze", "bundle", "verify")


class _Commands(click.Group):
    context_class = WordedContext

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in _SECTIONS.values() for name in section.split()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if importlib.util.find_spec(module := f"{__name__}.{cmd_name}"):
            return worded(importlib.import_module(module).command)
        from probe_stats.cli.steps import STEPS

        return worded(STEPS.commands[cmd_name])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """R takes longer to load than Python does, so it starts before the command is imported."""
        if args[0] in _START_R and {*args}.isdisjoint(ctx.help_option_names):
            from probe_stats.core.r.bridge import r_session

            r_session()
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            rows = [(n.ljust(9), words(Message(f"cli-command-{n}"))) for n in section.split()]
            with formatter.section(words(Message(f"cli-section-{title}"))):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ProbeStatsError, OSError) as error:
            from probe_stats.core.outcome import Outcome

            failed = Outcome.of_error(error)
            click.echo(words(Message("cli-error", error=failed.error)), err=True)
            ctx.exit(failed.status)
        except KeyboardInterrupt:
            click.echo("\n" + words(Message("cli-interrupted")), err=True)
            ctx.exit(130)


@click.group(
    "probe-stats",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, help="")
def cli() -> None:
    pass


def _matches(argument: str) -> list[str]:
    """Windows leaves `*.csv` to the program. click would also expand the `~` of a formula."""
    is_pattern = sys.platform == "win32" and "*" in argument
    return (is_pattern and sorted(glob.glob(argument))) or [argument]  # noqa: PTH207


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Importing pandas and SciPy makes a million objects that stay. Collecting among them, as they
    # load and again at exit, takes a fifth of a `fit`; and no matrix here repays a second thread.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # sought in every package
    with clean_ctrl_c():
        translate_click()
        cli([found for given in sys.argv[1:] for found in _matches(given)], "probe-stats")
