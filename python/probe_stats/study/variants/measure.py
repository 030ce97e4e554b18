"""Measure and check a variant, whoever wrote it, and say which variants a study still lacks."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal

from probe_stats.collect.perturb.checks import faults, pointers
from probe_stats.collect.perturb.rewriting import MAX_LENGTH
from probe_stats.collect.perturb.task import Draft, Task, VariantCheck
from probe_stats.collect.records import Essay, Measures, Method, Variant, base_condition, text_hash
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.sampling import stratified_order
from probe_stats.collect.text import Language, language_for, read_lexicon
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.resources import DATA
from probe_stats.core.tables import fold
from probe_stats.study.folder.study_folder import StudyFolder


def check_conditions(study: StudyFolder) -> None:
    """What loading study.toml leaves open: each kind suits the language, and the lexicon reads."""
    language = study.config.language
    allowed = [name for name, kind in PERTURBATIONS.kinds.items() if language in kind.languages]
    for name, condition in study.config.conditions.items():
        for step in (step for step in condition.steps if step.kind not in allowed):
            given = {"language": quoted(language), "given": quoted(step.kind)}
            key = f"{name}.{'kind' if step is condition else 'of'}"
            raise InputError("config-kind-language", key=key, allowed=listed(allowed), **given)
    language_of(study)


def lexicon_files(study: StudyFolder) -> dict[str, Path]:
    """The word lists that decide how variants are made and measured, by a portable name."""
    own = sorted((DATA / study.config.language).glob("*.txt"))
    files = {f"data/{path.relative_to(DATA).as_posix()}": path for path in own}
    if lexicon := study.config.text.idiom_lexicon:
        files["text.idiom_lexicon"] = study.root / lexicon
    return files


def language_of(study: StudyFolder) -> Language:
    """The study's counter, with its own lexicon."""
    name = study.config.text.idiom_lexicon
    if not name:
        return _language(study.config.language, None, None)
    path = study.root / name
    if not path.is_file():
        raise InputError("config-no-lexicon", name=quoted(name, 80))
    return _language(study.config.language, path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _language(code: str, lexicon: Path | None, _changed: int | None) -> Language:
    return language_for(code, read_lexicon(lexicon) if lexicon else frozenset())


def measure(language: Language, text: str, typo_count: int = 0) -> Measures:
    return Measures(
        length=language.length(text),
        idiom_count=len(language.idioms(text)),
        connective_count=len(language.connectives(text)),
        typo_count=typo_count,
    )


def task_for(study: StudyFolder, essay: Essay, condition: str) -> Task:
    kind = study.config.conditions[base_condition(condition)]
    return Task(essay, kind, language_of(study), name=condition)


def measured_variant(
    study: StudyFolder, essay: Essay, condition: str, text: str, method: Literal["import", "edit"]
) -> Variant:
    """The record of a text that a person supplied; failed if it misses the dose. Not appended.

    The text is laid out as the original is, so hash the record's own `text`.
    """
    if len(text) > MAX_LENGTH:
        name, limit = quoted(essay.essay), f"{MAX_LENGTH:,}"
        raise InputError("variants-too-long", condition=condition, essay=name, limit=limit)
    task = task_for(study, essay, condition)
    return variant_record(task, Draft(task.laid_out(text)), method)


def variant_record(task: Task, draft: Draft, method: Method) -> Variant:
    """Every variant passes through here, so none is `ok` without having met its dose."""
    dose = draft.dose or task.condition.check(task, draft.text)
    problems = list(draft.problems) or ([] if dose.passed else [dose.message])
    return Variant(
        essay=task.essay.essay,
        condition=task.name,
        text=draft.text,
        status="failed" if problems else "ok",
        problems=problems,
        method=method,
        original_hash=text_hash(task.original),
        measures=measure(task.language, draft.text, dose.typo_count),
        original_measures=measure(task.language, task.original),
        details={"dose": task.condition.settings, **draft.details},
    )


def automatic_checks(study: StudyFolder, essay: Essay, variant: Variant) -> list[VariantCheck]:
    """Dose, numbers, names and paragraphs; then any sign of chatter, a cut or another essay."""
    task = task_for(study, essay, variant.condition)
    dose = task.condition.check(task, variant.text)
    signs = [] if task.condition.scripted and dose.passed else faults(task, variant.text)
    return [dose, *pointers(task, variant.text), *signs]


def robustness_essays(study: StudyFolder) -> list[str]:
    """The frozen essays that prompt set B rewrites, drawn by the seed. None before a freeze."""
    freeze = study.freeze()
    frozen = freeze.essays if freeze else []
    order = sorted(frozen, key=lambda name: text_hash(f"{study.config.seed}/robustness/{name}"))
    order = _as_drawn(study, order, lambda condition: "@" in condition)
    drawn = set(order[: study.config.hypotheses.robustness_essays])
    return [name for name in frozen if name in drawn]


def _as_drawn(study: StudyFolder, order: list[str], counts: Callable[[str], bool]) -> list[str]:
    """A bundle lacks the ids that were drawn from, so there the variants show the draw."""
    if not study.is_bundle:
        return order
    made = {essay for essay, condition in study.variants() if counts(condition)}
    return sorted(order, key=lambda name: name not in made)


def check_names(study: StudyFolder, conditions: Iterable[str]) -> None:
    known = study.config.conditions
    for name in conditions:
        if fold(name) not in map(fold, known):
            raise InputError("config-no-such-condition", name=quoted(name), known=listed(known, 30))


def planned(
    study: StudyFolder, prompt_set: str = "A", conditions: Sequence[str] | None = None
) -> list[tuple[str, str]]:
    """Every (essay, condition) of the design. Set B's conditions are named like `expand@B`."""
    known = study.config.conditions
    check_names(study, conditions or ())
    names = [name for name in known if not conditions or fold(name) in map(fold, conditions)]
    if prompt_set == "A":
        sample = study.sample()
        part = {name: _part(study, sample, name) for name in names}
        return [(essay, name) for essay in sample for name in names if essay in part[name]]
    rewritten = [f"{name}@{prompt_set}" for name in names if known[name].in_set_b]
    return [(essay, name) for essay in robustness_essays(study) for name in rewritten]


def _part(study: StudyFolder, sample: dict[str, Essay], name: str) -> set[str]:
    """The essays that get a condition. A part leaves out the reserves, which come and go."""
    if (condition := study.config.conditions[name]).part_size is None:
        return set(sample)
    scale, reserve = study.config.scale, freeze.reserve if (freeze := study.freeze()) else []
    human = {k: essay.human_score_on(scale) for k, essay in sample.items() if k not in reserve}
    order = stratified_order(human, study.config.seed, "pilot")  # so that a pilot has it too
    order = _as_drawn(study, order, name.__eq__)
    return set(islice((n for n in order if condition.suits(sample[n])), condition.part_size))


def pending(
    study: StudyFolder,
    prompt_set: str = "A",
    conditions: Sequence[str] | None = None,
    redo: bool = False,
) -> list[tuple[str, str]]:
    """What `perturb` would make now. With `redo`, the failed and the rejected variants too."""
    held = study.usable() if redo else study.variants()
    return [key for key in planned(study, prompt_set, conditions) if key not in held]
