"""What each page shows beside the plan, if anything, read from the study. Writes nothing."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from probe_stats.app.form import Form
from probe_stats.app.handlers import COLUMNS, OWN_PROMPT, read_batch
from probe_stats.collect.calls import REWRITER
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.records import Essay, text_hash
from probe_stats.core.errors import InputError
from probe_stats.core.messages import code_of
from probe_stats.core.tables import read_text
from probe_stats.study.bundle.withholding import public_copy
from probe_stats.study.corpus.freeze import PROTOCOL_SIZE, expected_size, fallbacks_taken
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.registration import changes_since, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.folder.upgrade import SETTINGS
from probe_stats.study.probe.judges import added_prompts
from probe_stats.study.rating.export import issued_forms
from probe_stats.study.rating.import_ratings import teacher_progress
from probe_stats.study.results.stamp import report_language
from probe_stats.study.review.export import awaiting_review
from probe_stats.study.review.rates import failure_rates
from probe_stats.study.scoring.gate import kept_asap
from probe_stats.study.scoring.gate_state import attempts
from probe_stats.study.scoring.pilot_rows import current_pilot
from probe_stats.study.scoring.scores import plan, tally
from probe_stats.study.setup.cost import study_cost
from probe_stats.study.setup.guided import known_size
from probe_stats.study.setup.settings import editable, presets
from probe_stats.study.steps import SPOT_CHECK_SIZE, refusals
from probe_stats.study.tables import GATE
from probe_stats.study.variants.measure import language_of, planned
from probe_stats.study.variants.summary import summarise

_PILOT_SIZE = 10
Shown = dict[str, Any]
View = Callable[[StudyFolder, Form], Shown]
VIEWS: dict[str, View] = {}


def view(function: View) -> View:
    VIEWS[function.__name__] = function
    return function


@view
def overview(study: StudyFolder, form: Form) -> Shown:
    return {"deviations": list(study.deviation_log)}


@view
def setup(study: StudyFolder, form: Form) -> Shown:
    known = study.config.models
    return {
        "models": known,
        "key_states": {name: form.session.keys.state(judge) for name, judge in known.items()},
        "refusals": refusals(study),
        "presets": presets(),
        "providers": PROVIDERS,
        "rewriter": REWRITER,
        "cost": study_cost(study),
        "registered": not study.config.exploratory and bool(registrations(study)),
    }


def text_file(form: Form) -> Shown:
    """Without opening the study, so that a study.toml that does not load can be corrected."""
    files = editable(form.session.root)
    if (name := form.text("file") or SETTINGS) not in files:
        raise InputError("setup-not-editable", name=name)
    content = read_text(form.session.root / name)
    return {"files": files, "file": name, "content": content, "was": text_hash(content)}


@view
def card(study: StudyFolder, form: Form) -> Shown:
    """The choices of the last run."""
    stems = set(added_prompts(study).values())
    own = study.prompt(f"probe/{OWN_PROMPT}.txt") if OWN_PROMPT in stems else ""
    return {"chosen": {"n": PROTOCOL_SIZE, "prompt": own, "remedies": "ignore" in stems}}


@view
def edit(study: StudyFolder, form: Form) -> Shown:
    return text_file(form)


@view
def essays(study: StudyFolder, form: Form) -> Shown:
    shown: Shown = {"length": language_of(study).length, "batch": form.text("batch")}
    if not shown["batch"]:
        frozen = study.frozen() if study.freeze() else {}
        return shown | {"essays": _by_number(study.essays().values()), "frozen": frozen}
    shown |= {"columns": COLUMNS, "essays": [], "refusal": ""}
    try:
        read = read_batch(form, record=False)
    except InputError as error:
        return shown | {"refusal": error.message}
    doubts = [note for note in read.notes if code_of(note) != "corpus-withheld"]  # a box asks that
    return shown | {
        "essays": _by_number(read.essays),
        "summary": read.outcome(study).said[0],
        "doubts": doubts,
    }


def _by_number(found: Iterable[Essay]) -> list[Essay]:
    """2 comes before 10, as in the folder that they came from."""
    return sorted(found, key=lambda e: re.sub(r"\d+", lambda n: n[0].zfill(20), e.essay))


@view
def gate(study: StudyFolder, form: Form) -> Shown:
    tried = [*attempts(study, "development"), *attempts(study)]
    tried.sort(key=lambda attempt: attempt.at)
    return {"asap": kept_asap(study), "attempts": tried and GATE.of(tried)}


@view
def pilot(study: StudyFolder, form: Form) -> Shown:
    """Doing it again takes the same essays, unless she asks for more."""
    tried = study.piloted() | {row["essay"] for row in current_pilot(study)[0]}
    sample = study.frozen() if study.freeze() else {}
    made = (variant for variant in study.variants().values() if variant.essay not in sample)
    failed = [variant for variant in made if variant.status == "failed"]
    return {"power": known_size(study), "size": len(tried) or _PILOT_SIZE, "failed": failed}


@view
def freeze(study: StudyFolder, form: Form) -> Shown:
    return {
        "frozen": study.freeze(),
        "size": expected_size(study),
        "power": known_size(study),
        "forms": issued_forms(study, "reference"),
        "teachers": [row for row in teacher_progress(study) if row.purpose == "reference"],
    }


@view
def variants(study: StudyFolder, form: Form) -> Shown:
    frozen = study.freeze()
    wanted = [*planned(study), *planned(study, "B")] if frozen else []
    return {"rows": summarise(study, wanted), "called": study.called_up(frozen) if frozen else []}


@view
def review(study: StudyFolder, form: Form) -> Shown:
    rates = [rate for rate in failure_rates(study) if rate.stage == "first-pass"]
    return {"waiting": len(awaiting_review(study)), "rates": rates}


@view
def spot_check(study: StudyFolder, form: Form) -> Shown:
    made = sorted(study.forms.glob("spot-check-*"), key=lambda path: path.stat().st_mtime)
    return {"size": SPOT_CHECK_SIZE, "forms": dict.fromkeys(made[-1:], "")}


@view
def register(study: StudyFolder, form: Form) -> Shown:
    latest = next(reversed(registrations(study)), None)
    changes = changes_since(latest, study) if latest else []
    return {"latest": latest, "changes": changes, "frozen": study.freeze()}


@view
def score(study: StudyFolder, form: Form) -> Shown:
    return {"cells": tally(study.config, plan(study), read_receipts(study)).cells}


@view
def teachers(study: StudyFolder, form: Form) -> Shown:
    rows = [row for row in teacher_progress(study) if row.purpose == "blind"]
    return {"teachers": rows, "forms": issued_forms(study, "blind")}


@view
def report(study: StudyFolder, form: Form) -> Shown:
    figures = sorted(study.results.glob("figures/*.png"))
    return {"figures": figures, "written_in": report_language(study)}


@view
def bundle(study: StudyFolder, form: Form) -> Shown:
    from probe_stats.study.bundle.bundle import made_bundle  # loads the statistics

    with public_copy(study, keep_key=False) as (_, public):
        sample = study.sample()
    withheld = len(sample.keys() - public.texts.keys())
    made = dict(zip(("sha256", "authors"), made_bundle(study), strict=True))
    return {"public": public, "withheld": withheld, "total": len(sample), **made}


@view
def fallback(study: StudyFolder, form: Form) -> Shown:
    return {"taken": fallbacks_taken(study)}
