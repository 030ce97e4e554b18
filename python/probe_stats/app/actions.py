"""The short steps. Each takes a form, calls one step, and says what it did."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from probe_stats.app.jobs import Outcome
from probe_stats.app.keys import checked
from probe_stats.app.shelf import HERE, Desk
from probe_stats.app.uploads import Sent
from probe_stats.collect.judges.client import REWRITER
from probe_stats.collect.records import text_hash
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, current_language, joined
from probe_stats.study import fallback
from probe_stats.study.corpus.clean import clean_corpus
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import CorpusImport, import_corpus
from probe_stats.study.folder.records import span
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.revisions import check_one_latest
from probe_stats.study.plan import size_to_freeze
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.scoring.gate import keep_asap, kept_asap
from probe_stats.study.setup import settings
from probe_stats.study.variants.import_variants import import_variants

Action = Callable[[Desk, Sent], Outcome]
ACTIONS: dict[str, Action] = {}
COLUMNS = ("essay", "text", "title", "task", "human")
_TABLES = (".xlsx", ".xls", ".csv", ".tsv")


def action(function: Action) -> Action:
    ACTIONS[function.__name__] = function
    return function


@action
def save_study(desk: Desk, sent: Sent) -> Outcome:
    values: dict[tuple[str, ...], object] = {
        ("title",): sent.text("title") or None,
        ("budget", "cap"): sent.number("cap"),
        ("scale", "max"): sent.number("top"),
    }
    settings.set_values(desk.open(), values)
    return Outcome([Message("app-saved")])


@action
def save_teachers(desk: Desk, sent: Sent) -> Outcome:
    known = (study := desk.open()).config.probes
    if not (chosen := [name for name in known if sent.ticked(f"rates_{name}")]):
        raise InputError("rate-no-condition")
    values: dict[tuple[str, ...], object] = {
        ("teachers", "count"): sent.count("teachers"),
        ("teachers", "essays"): sent.count("n"),
        ("teachers", "conditions"): None if chosen == list(known) else chosen,
    }
    settings.set_values(study, values)
    return Outcome([Message("app-saved")])


@action
def save_model(desk: Desk, sent: Sent) -> Outcome:
    study, key = desk.open(), checked(sent.text("key"))
    old = settings.models(study.config).get(name := sent.text("name"))
    prices = old.price.model_dump(exclude_none=True) if old and old.price else {}
    keys: dict[str, Any] = {
        "model": sent.text("model") or None,
        "base_url": sent.text("base_url") or None,
        "price": prices | {part: sent.number(part) for part in ("input", "output")},
    }
    if old is None:
        if (preset := settings.presets().get(sent.text("preset"))) is None:
            raise InputError("app-stale-form")
        if name != REWRITER:
            stem = sent.text("preset" if "model" in preset else "model")
            name = settings.vacant_name(study.config, stem)
        keys = {"provider": preset["provider"], **keys}
    if key and keys["base_url"] and not (old and old.api_key_env):
        keys["api_key_env"] = f"PROBE_STATS_KEY_{text_hash(keys['base_url'])[:8].upper()}"
    judge = settings.models(settings.set_model(study, name, keys).config)[name]
    outcome = Outcome([Message("app-model-saved", name=name)])
    remember = sent.ticked("remember")
    if key and desk.keys.keep(judge, key, remember) != "keyring" and remember:
        outcome.notes.append(Message("app-no-keyring"))
    return outcome


@action
def remove_model(desk: Desk, sent: Sent) -> Outcome:
    settings.set_model(desk.open(), sent.text("name"), None)
    return Outcome([Message("app-saved")])


@action
def forget_key(desk: Desk, sent: Sent) -> Outcome:
    if judge := settings.models(desk.open().config).get(sent.text("name")):
        desk.keys.forget(judge)
    return Outcome([Message("app-key-forgotten")])


@action
def save_text(desk: Desk, sent: Sent) -> Outcome:
    text = sent.text("content") + "\n"
    settings.replace_text(desk.root, sent.text("file"), text, sent.text("was"))
    return Outcome([Message("app-saved")], query={"file": sent.text("file")})


@action
def upload_essays(desk: Desk, sent: Sent) -> Outcome:
    return Outcome(query={"batch": _files(sent)[0].parent.name})


def read_batch(study: StudyFolder, sent: Sent, record: bool) -> CorpusImport:
    """Import the files that `upload_essays` saved, or only read them."""
    folder = sent.scratch / sent.text("batch")
    if not (re.fullmatch(r"[0-9a-f]+", sent.text("batch")) and folder.is_dir()):
        raise InputError("app-stale-form")
    first, *others = files = sorted(folder.iterdir())
    tables = [path for path in files if path.suffix.lower() in _TABLES]
    low, top = sent.optional("human_low"), sent.optional("human_top")
    columns: dict[str, Any] = {name: sent.text(f"column_{name}") or None for name in COLUMNS}
    return import_corpus(
        study,
        folder if others else first,
        scores=tables[0] if others and len(tables) == 1 else None,
        sheet=sent.text("sheet") or None,
        human_scale=None if top is None else (low or 0, top),
        task_text=sent.text("task_text") or None,
        source=sent.text("source"),
        publishable=sent.ticked("publishable") or None,
        replace=sent.ticked("replace"),
        record=record,
        **columns,
    )


def imported(result: CorpusImport) -> str:
    counts = {name: getattr(result, name) for name in ("added", "updated", "unchanged")}
    counts |= {"total": sum(counts.values()), "scored": result.scored}
    return Message("corpus-imported", **{name: f"{n:,}" for name, n in counts.items()})


@action
def import_essays(desk: Desk, sent: Sent) -> Outcome:
    result = read_batch(desk.open(), sent, record=True)
    return Outcome([imported(result)], result.notes)


@action
def clean_essays(desk: Desk, sent: Sent) -> Outcome:
    keep, ids = sent.ticked("keep"), [sent.text("essay")] if sent.text("essay") else []
    result = clean_corpus(desk.open(), "keep" if keep else "remove", ids)
    said = Message("clean-kept" if keep else "clean-removed", n=len(result.found))
    return Outcome([said], result.notes)


@action
def upload_asap(desk: Desk, sent: Sent) -> Outcome:
    keep_asap(desk.open(), _files(sent)[0])
    return Outcome([Message("app-asap-kept")])


@action
def freeze(desk: Desk, sent: Sent) -> Outcome:
    study, n = desk.open(), sent.count("n") if sent.text("n") else None
    replace, keep_pilot = sent.ticked("replace"), sent.ticked("keep_pilot")
    if not (n or keep_pilot or (study.freeze() and not replace)):
        n = size_to_freeze(study)
    result = freeze_corpus(study, n, replace=replace, keep_pilot=keep_pilot)
    frozen, scale = result.freeze, span(study.config.scale)
    size, sd = f"{len(frozen.essays):,}", f"{frozen.human_sd:.2f}"
    said: list[str] = [
        Message("freeze-new" if result.is_new else "freeze-same", n=size, seed=frozen.seed),
        Message("freeze-sd", sd=sd, scale=scale, source=frozen.human_sd_source),
    ]
    said += [Message("freeze-reserve", n=len(frozen.reserve))] if frozen.reserve else []
    return Outcome(said, result.notes)


@action
def upload_variants(desk: Desk, sent: Sent) -> Outcome:
    replace, keep = sent.ticked("replace"), sent.ticked("keep")
    result = import_variants(desk.open(), _files(sent)[0], replace=replace, keep=keep)
    failed = sum(variant.status != "ok" for variant in result.added)
    counts = {"added": len(result.added), "unchanged": result.unchanged, "empty": result.empty}
    return Outcome([Message("variants-imported", failed=failed, **counts)], result.notes)


def record_review(study: StudyFolder, path: Path, as_latest: bool = False) -> Outcome:
    result = import_review(study, path, as_latest=as_latest)
    count = Counter(review.decision for review in result.recorded)
    counts = {decision: count[decision] for decision in ("approve", "edit", "reject")}
    counts |= {"unchanged": result.unchanged, "undecided": result.undecided}
    return Outcome([Message("review-imported", file=path.name, **counts)], result.notes)


def _record_ratings(study: StudyFolder, path: Path, as_latest: bool) -> Outcome:
    got = import_ratings(study, path, as_latest=as_latest)
    counts = {"n": got.scored, "same": got.unchanged, "missing": got.unscored}
    return Outcome([Message("rate-imported", file=path.name, **counts)], got.notes)


def _each(desk: Desk, sent: Sent, record: Callable[[StudyFolder, Path, bool], Outcome]) -> Outcome:
    """A file that is refused neither undoes nor hides the others."""
    outcome, paths, as_latest = Outcome(), sent.returned(), sent.ticked("as_latest")
    check_one_latest(paths, as_latest)
    for path in paths:
        try:
            own = record(desk.open(), path, as_latest)
        except InputError as error:
            outcome.error = joined([outcome.error, error.message], "line")
        else:
            outcome.said += own.said
            outcome.notes += own.notes
    return outcome


@action
def reviews_back(desk: Desk, sent: Sent) -> Outcome:
    return _each(desk, sent, record_review)


@action
def ratings_back(desk: Desk, sent: Sent) -> Outcome:
    return _each(desk, sent, _record_ratings)


@action
def review_form(desk: Desk, sent: Sent) -> Outcome:
    size = sent.count("n") if sent.ticked("spot_check") else None
    form = export_review(desk.open(), spot_check=size, file_format=_format(sent))
    if form.path is None:
        raise InputError("review-none-approved" if size else "review-none-waiting")
    return Outcome([Message("app-send-form", n=len(form.variants))], files=[("", form.path)])


@action
def rating_forms(desk: Desk, sent: Sent) -> Outcome:
    study, reference = desk.open(), sent.ticked("reference")
    usual = size_to_freeze(study) if reference and not study.freeze() else None
    result = export_ratings(
        study,
        reference=reference,
        n=sent.count("n") if sent.text("n") else usual,
        file_format=_format(sent),
        language=current_language(),
        replace=sent.ticked("replace"),
    )
    said: list[str] = [Message("app-forms-ready", n=len(result.essays))]
    said += [] if reference else [Message("rate-keep-blind")]
    files: list[tuple[str, Path]] = [
        (Message("app-form", teacher=f.teacher, sitting=f.sitting, n=len(f.versions)), f.path)
        for f in result.forms
    ]
    return Outcome(said, result.notes, files=files)


@action
def register(desk: Desk, sent: Sent) -> Outcome:
    from probe_stats.study.register import register as step

    result = step.register(desk.open(), sent.text("reason") if sent.ticked("amend") else None)
    made, state = result.registration, "register-made" if result.is_new else "register-holds"
    said: list[str] = [Message(state, number=made.number, at=made.at)]
    if result.deviation:
        said.append(Message("register-deviation", reason=result.deviation.reason))
    if result.is_new and not made.calls_before:
        said.append(Message("register-publish"))
    return Outcome(said, result.notes)


@action
def fall_back(desk: Desk, sent: Sent) -> Outcome:
    study, reason = desk.open(), sent.text("reason") or None
    if sent.text("to") == "pairwise":
        result = fallback.to_pairwise(study, reason)
    elif sent.text("to") == "budget":
        result = fallback.to_budget(study, sent.text("keep") or None, reason)
    elif (asap := kept_asap(study)) is None:
        raise InputError("app-no-asap")
    else:
        inside = desk.root / "english" if desk.name == HERE else None  # so that the shelf shows it
        result = fallback.to_english(study, asap, None, inside, reason)
        keep_asap(result.study, asap)
        result.notes.insert(0, Message("app-english-started", folder=result.study.root))
    deviation = result.deviation
    said = [Message("register-deviation", reason=deviation.reason), *deviation.changes]
    return Outcome(said, result.notes)


def _files(sent: Sent) -> list[Path]:
    if not (paths := sent.files()):
        raise InputError("app-no-file")
    return paths


def _format(sent: Sent) -> str:
    return "xlsx" if sent.ticked("workbook") else "html"
