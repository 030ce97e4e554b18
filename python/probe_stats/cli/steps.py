"""A study's steps as commands. Each option is the step's own argument of that name.

A step is named by its place in study/, so that it loads only when it is run.
"""

import inspect
import pkgutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import IntRange, argument, option

from probe_stats.cli._options import (
    FILE,
    FILE_OR_FOLDER,
    FOLDER,
    LANGUAGE,
    allow_commands_option,
    choice,
    columns,
    conditions_option,
    dry_run_option,
    flags,
    json_option,
    language_option,
    sheet_option,
)
from probe_stats.cli._show import reporting, show
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, words
from probe_stats.core.outcome import Outcome

if TYPE_CHECKING:
    from probe_stats.collect.llm.ledger import Listener
    from probe_stats.study.folder.study_folder import StudyFolder

Step = str | Callable[..., Any]
STEPS = click.Group()


def declare(
    name: str, step: Step, *options: Any, in_study: bool = True, unit: str = "calls"
) -> None:
    """`name` may be a group's and its command's. `unit` is what a progress bar counts."""
    group, _, name = name.rpartition(" ")
    command = click.Command(name, callback=partial(_take, step, unit))
    for add in (*options, *[option("--study", type=FOLDER, default=".")] * in_study):
        add(command)
    parent: Any = STEPS.commands.setdefault(group, click.Group(group)) if group else STEPS
    parent.add_command(command)


def function_of(step: Step) -> Callable[..., Any]:
    return pkgutil.resolve_name(f"probe_stats.study.{step}") if isinstance(step, str) else step


def _take(step: Step, unit: str, /, output_format: str = "table", **options: Any) -> None:
    """An option that was not given leaves the step its own default."""
    from probe_stats.study.folder.study_folder import StudyFolder

    function, study, budget = function_of(step), None, None
    given = {name: value for name, value in options.items() if value is not None}
    if "study" in given:
        study = StudyFolder(given.pop("study"), given.pop("allow_commands", False))
        function, budget = partial(function, study), study.config.budget
    with ExitStack() as stack:
        if "listener" in inspect.signature(function).parameters:
            given["listener"] = stack.enter_context(reporting(budget, unit))
        result = function(**given)
    if not isinstance(result, Outcome):
        is_of_study = "study" in inspect.signature(result.outcome).parameters
        result = result.outcome(study) if is_of_study else result.outcome()
    show(result, output_format)


def _init(folder: Path, language: str) -> Outcome:
    from probe_stats.study.setup.init import init, started

    init(folder, language)
    return started(folder)


def _gate(study: "StudyFolder", listener: "Listener", dry_run: bool, **options: Any) -> Any:
    from probe_stats.study.scoring.gate import gate, gate_dry_run

    return gate_dry_run(study, **options) if dry_run else gate(study, listener=listener, **options)


def _clean(study: "StudyFolder", ids: tuple[str, ...], remove: bool, keep: bool) -> Any:
    from probe_stats.study.corpus.clean import clean_corpus

    if remove and keep:
        raise InputError("clean-both")
    return clean_corpus(study, "remove" if remove else "keep" if keep else None, ids)


def _perturb(study: "StudyFolder", listener: "Listener", dry_run: bool, **options: Any) -> Any:
    from probe_stats.study.variants.perturb import Request, forecast, make_variants

    request = Request(**options)
    return forecast(study, request) if dry_run else make_variants(study, request, listener)


def _score(
    study: "StudyFolder",
    listener: "Listener",
    dry_run: bool,
    returned: Path | None = None,
    **options: Any,
) -> Any:
    from probe_stats.study.scoring import external, score

    if returned and (dry_run or options["pilot"] or "essays" in options):
        raise InputError("judge-import-alone")
    if returned:
        return external.import_scores(study, returned)
    if dry_run:
        return score.dry_run(study, **options)
    return score.score(study, listener=listener, **options)


def _run(study: "StudyFolder", listener: "Listener", **options: Any) -> Outcome:
    from probe_stats.study.run import reached, run

    return reached(study, run(study, listener=listener, **options))


def _bundle(study: "StudyFolder", listener: "Listener", yes: bool, **options: Any) -> Any:
    from probe_stats.study.bundle.bundle import bundle

    def preview(lines: list[str]) -> None:
        show(Outcome(notes=lines))
        if not yes and _is_watched():
            click.confirm(words(Message("bundle-confirm")), default=True, abort=True, err=True)

    return bundle(study, listener=listener, preview=preview, **options)


def _is_watched() -> bool:
    """A script that reads our output, or gives us no keyboard, must not be kept waiting."""
    return all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


_ids = argument("ids", metavar="[ID]...", nargs=-1)
_publishable = option("--publishable/--no-publishable", default=None)
_some_essays = option("--n", "essays", type=IntRange(1))
_form_format = choice("--format", "file_format", of=["html", "xlsx"])
_forms = argument("paths", metavar="FILES...", nargs=-1, required=True, type=FILE)
_reason = option("--reason", help="fallback-help-reason")

declare(
    "demo",
    "demo:demo",
    argument("root", metavar="[DIR]", type=FOLDER, required=False),
    language_option,
    in_study=False,
)
declare(
    "init",
    _init,
    argument("folder", metavar="DIR", type=FOLDER),
    choice("--language", of=["zh", "en"]),
    in_study=False,
)
declare(
    "gate",
    _gate,
    argument("asap", metavar="ASAP_FILE", type=FILE),
    option("--development", is_flag=True),
    option("--judge", "judges", multiple=True),
    dry_run_option,
)
declare(
    "corpus import",
    "corpus.import_essays:import_corpus",
    argument("path", type=FILE_OR_FOLDER),
    *columns("--essay --text --title --task --human"),
    option("--human-scale", type=(float, float), metavar="MIN MAX"),
    option("--task-text", metavar="TEXT"),
    option("--scores", type=FILE),
    sheet_option,
    option("--set", "essay_set", type=int),
    option("--source", metavar="TEXT"),
    _publishable,
    option("--replace", is_flag=True),
)
declare(
    "corpus edit",
    "corpus.edit:edit_essays",
    _ids,
    option("--id", "essay", metavar="ID"),
    option("--title", metavar="TEXT"),
    option("--human-score", type=float),
    _publishable,
)
declare(
    "corpus remove",
    "corpus.edit:remove_essays",
    argument("ids", metavar="ID...", nargs=-1, required=True),
    option("--from-sample", is_flag=True),
)
declare("corpus clean", _clean, _ids, *flags("--remove --keep"))
declare(
    "corpus freeze",
    "corpus.freeze:freeze_corpus",
    option("--n", type=int),
    option("--reserve", type=IntRange(0)),
    *flags("--replace --keep-pilot --keep-human-sd"),
)
declare(
    "perturb",
    _perturb,
    conditions_option,
    choice("--prompt-set", of=["A", "B"], metavar="[A|B]"),
    option("--redo", is_flag=True),
    _some_essays,
    dry_run_option,
    unit="variants",
)
declare(
    "variants import",
    "variants.import_variants:import_variants",
    argument("path", metavar="FILE", type=FILE),
    *columns("--essay --condition --text"),
    sheet_option,
    *flags("--replace --keep"),
)
declare(
    "review export",
    "review.export:export_review",
    _form_format,
    option("--out", type=FILE),
    conditions_option,
    option("--all", "decided_too", is_flag=True),
    option("--spot-check", type=IntRange(1), metavar="N"),
    option("--language", type=LANGUAGE),
)
declare(
    "review import",
    "review.import_decisions:import_reviews",
    _forms,
    option("--reviewer", metavar="NAME"),
    *flags("--model-labelled --as-latest"),
)
declare("review rates", "review.rates:rates_outcome", json_option)
declare("register", "register.register:register", option("--amend", metavar="REASON"))
declare(
    "score",
    _score,
    dry_run_option,
    option("--pilot", is_flag=True),
    _some_essays,
    option("--on-sample", is_flag=True),
    allow_commands_option,
    option("--import", "returned", type=FILE),
)
declare(
    "rate export",
    "rating.export:export_ratings",
    option("--n", type=IntRange(2)),
    conditions_option,
    option("--teachers", type=IntRange(1, 20), metavar="N"),
    option("--reference", is_flag=True),
    _form_format,
    choice("--language", of=["zh", "en"]),
    option("--out", type=FOLDER),
    option("--replace", is_flag=True),
)
declare(
    "rate import",
    "rating.import_ratings:import_all_ratings",
    _forms,
    *flags("--model-labelled --as-latest"),
)
declare("analyze", "results.analyze:analyze", language_option, json_option)
declare(
    "bundle",
    _bundle,
    option("--out", type=FILE, metavar="FILE.zip"),
    option("--author", "authors", multiple=True, metavar="NAME"),
    option("--yes", is_flag=True),
    language_option,
)
declare(
    "verify",
    "bundle.verify:verify",
    argument("path", metavar="BUNDLE", type=FILE_OR_FOLDER),
    option("--asap", type=FILE),
    json_option,
    in_study=False,
)
declare("status", "plan:progress", option("--week", type=IntRange(1)), json_option)
declare(
    "run", _run, option("--asap", type=FILE), language_option, allow_commands_option, unit="done"
)
declare(
    "fallback english",
    "fallback:to_english",
    argument("asap", metavar="ASAP_FILE", type=FILE),
    option("--set", "essay_set", type=IntRange(1, 2)),
    option("--to", "root", type=FOLDER),
    _reason,
)
declare("fallback pairwise", "fallback:to_pairwise", _reason)
declare("fallback budget", "fallback:to_budget", option("--keep", metavar="JUDGE"), _reason)
