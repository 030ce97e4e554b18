"""The command line: parse, call, print. A command's module loads only when it is run."""

import atexit
import gc
import importlib
import io
import os
import sys

import click

from probe_stats._version import __version__
from probe_stats.cli._interrupt import ctrl_c_between_imports
from probe_stats.errors import ProbeStatsError

# Each name is a module of this package that defines `command`.
_SECTIONS = {
    "Start here": {
        "demo": "Run a small simulated study from end to end; needs no key.",
        "doctor": "Check R, the bridge and the packages, and say how to mend them.",
    },
    "Statistics on any table": {
        "fit": "Estimate each condition's effect with lme4 and statsmodels.",
        "audit": "Refit any linear mixed model in both engines and compare.",
        "power": "Power, sample size and the smallest detectable effect.",
        "agreement": "QWK and other agreement between human and machine scores.",
    },
    "A study, in order": {
        "init": "Start a study folder.",
        "gate": "Validate the judges on ASAP.",
        "corpus": "Import essays, and freeze the sample.",
        "perturb": "Make the variants.",
        "variants": "Import variants made elsewhere.",
        "review": "Check the variants against the checklist.",
        "register": "Fix the design and the rules before scoring.",
        "score": "Have the judges score every version.",
        "rate": "Have teachers score a subsample blind.",
        "analyze": "Write the tables and the report.",
        "bundle": "Pack the study for publication.",
        "verify": "Check a bundle's files and refit its figures.",
    },
    "At any point of a study": {
        "status": "What is done, spent and next.",
        "run": "Do every step that needs no person.",
        "fallback": "Take one of the protocol's fallbacks.",
    },
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in _SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(9), text) for name, text in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ProbeStatsError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)
        except BrokenPipeError:
            raise
        except OSError as error:
            click.echo(f"Error: {error.filename or 'the system'}: {error.strerror}.", err=True)
            ctx.exit(ProbeStatsError.exit_status)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)


@click.group(
    "probe-stats",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 fine; 2 bad input or set-up; 3 the engines disagree; "
    "4 a gate, the budget or a guard stopped the work.",
)
@click.version_option(__version__)
def cli() -> None:
    """How many points does an LLM essay grader give or take when only the surface changes?"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Importing pandas and SciPy makes a million objects that stay. Collecting among them, as they
    # load and again at exit, takes a fifth of a `fit`; and no matrix here repays a second thread.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ctrl_c_between_imports():
        cli(prog_name="probe-stats")
