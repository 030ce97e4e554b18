"""The protocol's three fallbacks. Each is a recorded deviation that leaves a study which runs."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from probe_stats.core.errors import InputError, Stopped, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import read_text, write_file
from probe_stats.core.tables.files import patiently
from probe_stats.study.corpus.entries import ASAP_SCALES
from probe_stats.study.corpus.freeze import FALLBACK_SIZE, fallbacks_taken
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.earlier import set_results_aside
from probe_stats.study.folder.calls import link_to, spend
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.registration import setting_change
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.folder.upgrade import SETTINGS
from probe_stats.study.plan import progress
from probe_stats.study.register.register import check_unchanged, deviation_lines, register
from probe_stats.study.scoring.asap import Split, draw, read_asap
from probe_stats.study.scoring.gate import keep_asap, kept_asap
from probe_stats.study.scoring.gate_state import attempts, gate_essays, gate_log, gate_states
from probe_stats.study.setup.init import init, starter_settings
from probe_stats.study.setup.settings import set_values

_BUDGET_REPEATS = 2
_CARRIED = "seed repeats scoring drift_texts judges rewriter gate hypotheses teachers"
_OF_CHINESE_CONDITIONS = ("expand", "compress", "idioms", "typos", "conditions")


def to_pairwise(study: StudyFolder, reason: str | None = None) -> Outcome:
    """Fallback B: judges compare each variant with its original, and need no gate."""
    if study.config.pairwise:
        raise Stopped("fallback-pairwise-already")
    states = [gate.summary for gate in gate_states(study)] or Message("record-gate-none")
    reason = reason or Message("record-reason-pairwise", states=states)
    changes = [setting_change("scoring", "absolute", "pairwise")]
    return _amend(study, "pairwise", reason, changes, {("scoring",): "pairwise"})


def to_budget(study: StudyFolder, keep: str | None = None, reason: str | None = None) -> Outcome:
    """One paid judge and two calls a text. The choice of judge never rests on its effects."""
    config, spent = study.config, spend(study)
    paid = [name for name, judge in config.judges.items() if judge.pooled]
    if keep is not None and keep not in paid:
        raise InputError("fallback-unknown-judge", names=listed(paid), given=quoted(keep))
    if len(paid) < 2 and config.repeats <= _BUDGET_REPEATS:
        raise Stopped("fallback-nothing-to-cut")
    failed = {gate.judge for gate in gate_states(study) if gate.state == "failed"}
    keep = keep or min(paid, key=failed.__contains__, default=None)
    dropped, repeats = [name for name in paid if name != keep], min(config.repeats, _BUDGET_REPEATS)
    cut = dict.fromkeys(("judges", name) for name in dropped) | {("repeats",): repeats}
    money = {"spent": f"{spent.total:.2f}", "cap": f"{spent.cap:g}", "currency": spent.currency}
    reason = reason or Message("record-reason-budget", **money)
    removed = [Message("record-change-item", name=f"judges.{j}", how="removed") for j in dropped]
    fewer = [setting_change("repeats", config.repeats, repeats)] * (repeats != config.repeats)
    outcome = _amend(study, "budget", reason, [*removed, *fewer], cut)
    return outcome + Outcome([Message("fallback-kept", judge=keep)])


def _amend(
    study: StudyFolder,
    name: str,
    reason: str,
    changes: list[str],
    values: Mapping[Any, object],
) -> Outcome:
    """Edit study.toml, comments kept. If the change cannot be recorded, it is undone."""
    path, is_registered = study.root / SETTINGS, check_unchanged(study) is not None
    before = read_text(path)
    study = set_values(study, values)
    try:
        deviation = _record(study, name, reason, changes, is_registered)
    except BaseException:
        write_file(path, before)
        raise
    said = [*deviation_lines(deviation), *set_results_aside(study)]
    return Outcome([*said], next=progress(study).advice)


def _record(
    study: StudyFolder, name: str, reason: str, changes: list[str], is_registered: bool
) -> Deviation:
    kind = f"fallback-{name}"
    if is_registered and (deviation := register(study, reason, kind).deviation):
        return deviation
    study.deviation_log.append(deviation := Deviation(kind=kind, reason=reason, changes=changes))
    return deviation


def to_english(
    study: StudyFolder,
    asap: Path,
    essay_set: int | None = None,
    root: Path | None = None,
    reason: str | None = None,
) -> Outcome:
    """Fallback A: a sibling study on one ASAP set, with this one's judges, gate and cap."""
    config, here = study.config, study.root.resolve()
    if config.language != "zh" or "english" in fallbacks_taken(study):
        raise Stopped("fallback-english-already")
    root = root or here.with_name(f"{here.name}-english")
    if root.exists() and any(root.iterdir()):
        raise InputError("fallback-not-empty", folder=root)
    is_registered = check_unchanged(study) is not None
    number = essay_set or config.gate.essay_set
    # The gate's essays are left out whether or not it has been taken yet.
    gate_set = read_asap(asap, config.gate.essay_set)
    sizes: dict[Split, int] = {
        "held-out": config.gate.held_out,
        "development": config.gate.development,
    }
    drawn = {e.essay for split, size in sizes.items() for e in draw(gate_set, split, size)}
    reason = reason or Message("record-reason-english")
    changes: list[str] = [
        Message("record-change-english", set=number),
        Message("record-change-chinese", n=FALLBACK_SIZE),
    ]

    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:  # whole, or not at all
        draft = Path(scratch, "study")
        shutil.copytree(study.root / "prompts", draft / "prompts")
        sibling = init(draft, "en", _english_settings(study, number, root))
        imported = import_corpus(
            sibling,
            asap,
            human_scale=ASAP_SCALES[number].ends,
            source=f"ASAP set {number} (the Hewlett Foundation)",
            essay_set=number,
            leave_out=drawn | gate_essays(study),
        )
        if asap == kept_asap(study):
            keep_asap(sibling, asap)
        gate_log(sibling).append(*attempts(study, "development"), *attempts(study))
        earlier = [d for d in study.deviation_log if d.kind.startswith("fallback-")]
        sibling.deviation_log.append(*earlier)
        _record(sibling, "english", reason, changes, False)
        if root.exists():  # and is empty; Windows replaces no folder
            root.rmdir()
        patiently(lambda: draft.replace(root))
    deviation = _record(study, "english", reason, changes, is_registered)
    notes: list[str] = [
        Message("fallback-started", folder=root),
        Message("fallback-essays", n=f"{imported.added:,}", set=number),
        Message("fallback-side-study", n=FALLBACK_SIZE),
    ]
    return Outcome([*deviation_lines(deviation), *notes], next=progress(StudyFolder(root)).advice)


def _english_settings(study: StudyFolder, essay_set: int, root: Path) -> str:
    config, scale = study.config, ASAP_SCALES[essay_set]
    own: dict[str, Any] = config.model_dump(include={*_CARRIED.split()}, exclude_unset=True)
    for section in ("hypotheses", "teachers"):
        kept = own.get(section, {}).items()
        own[section] = {key: value for key, value in kept if key not in _OF_CHINESE_CONDITIONS}
    own["hypotheses"]["typo_convention"] = "none"
    shrink = scale.width / config.scale.width  # a simulated judge's effects are in points
    for name, judge in config.judges.items():
        if judge.simulated:
            effects = {key: shrink * value for key, value in judge.effects if value}
            own["judges"][name] |= {"effects": effects, "noise": shrink * judge.noise}
    toml = tomlkit.parse(starter_settings("en"))
    toml["scale"].update(scale.model_dump())
    link = link_to(study.root.resolve(), root.resolve())
    budget = {**config.budget.model_dump(), "shared_with": [link]}
    toml["budget"].update(budget)
    toml.update({key: value for key, value in own.items() if value != {}})
    return tomlkit.dumps(toml)
