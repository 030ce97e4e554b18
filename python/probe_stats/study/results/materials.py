"""What a study was made from, and what became of it, for the report's methods and appendix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from probe_stats.collect.records import Version, base_condition, is_withheld
from probe_stats.core.errors import InputError
from probe_stats.study.folder.calls import own_spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import read_key
from probe_stats.study.report.findings import Materials
from probe_stats.study.review.checklist import load_checklist
from probe_stats.study.scoring.gate_state import attempts
from probe_stats.study.scoring.scores import Row
from probe_stats.study.variants.measure import planned as planned_variants

_LONGEST_EXAMPLE = 10_000  # characters; marking the changes takes quadratic time


def materials(study: StudyFolder, versions: Sequence[Version], ratings: list[Row]) -> Materials:
    essays, sample, scale = study.essays(), study.sample(), study.config.scale
    left_out = [essay for name, essay in essays.items() if name not in sample]
    flagged = sum(bool(set(essay.flags) - {"short"}) for essay in left_out)
    checklists = {}
    for language in ("en", "zh"):
        with suppress(InputError):  # a study needs only the one that its reviewers read
            checklists[language] = load_checklist(study, language)
    scores = {name: essay.human_score_on(scale) for name, essay in sample.items()}
    return Materials(
        counts={
            "imported": len(essays),
            "flagged": flagged,
            "not_drawn": len(left_out) - flagged,
            "sample": len(sample),
            "tasks": len({essay.task_label for essay in sample.values()} - {""}),
        },
        human_scores={
            name: score for name, score in scores.items() if score is not None and score in scale
        },
        ratings_due=ratings_due(study, versions, ratings),
        unconfirmed=own_spend(study).unconfirmed,
        prompts={
            f"prompts/{name}": study.prompt(name).strip()
            for name in _prompts_used(study, versions)
            if (study.root / "prompts" / name).is_file()
        },
        checklists=checklists,
        examples=_examples(study, versions),
    )


def ratings_due(study: StudyFolder, versions: Sequence[Version], ratings: list[Row]) -> int:
    """The blind scores that were asked for and have not come back."""
    if (plan := read_key(study).plans.get("blind")) is None:
        return 0
    given = Counter((row["essay"], row["condition"]) for row in ratings)
    return sum(
        max(plan.teachers - given[version.key], 0)
        for version in versions
        if version.essay.essay in plan.essays and version.condition in plan.conditions
    )


def _prompts_used(study: StudyFolder, versions: Sequence[Version]) -> Iterator[str]:
    config = study.config
    yield f"{'pairwise' if config.pairwise else 'scoring'}/template.txt"
    yield f"scoring/rubric.{config.language}.txt"
    yield from (file.removeprefix("prompts/") for j in config.judges.values() for file in j.files)
    yield from (f"scoring/asap-{attempt.essay_set}.txt" for attempt in attempts(study))
    rewritten = {v.condition for v in versions if v.variant and v.variant.method == "rewriter"}
    for name in sorted(rewritten, key=lambda name: ("@" in name, name)):
        folder = f"rewriting/{name.partition('@')[2] or 'A'}/{config.language}"
        for step in config.conditions[base_condition(name)].steps:
            own = [
                Path(file).relative_to("prompts").as_posix()
                for file in step.files
                if file.startswith("prompts/")
            ]
            yield from own or [f"{folder}/{step.name}.txt"]
        yield f"{folder}/retry.txt"


def _examples(study: StudyFolder, versions: Sequence[Version]) -> dict[str, Version]:
    first: dict[str, Version] = {}
    for version in sorted(versions, key=lambda version: version.essay.essay):
        is_open = version.essay.publishable and not is_withheld(version.text)
        if is_open and len(version.text) <= _LONGEST_EXAMPLE:
            first.setdefault(version.condition, version)
    return {name: first[name] for name in study.config.probes if name in first}


def flow_rows(study: StudyFolder) -> Iterator[Row]:
    """What became of each variant. Prompt set B counts only the essays that it was run on."""
    sample, decisions, order = study.sample(), study.decisions(), [*study.config.conditions]
    fates: dict[str, Counter[str]] = {name: Counter() for name in order}
    for (essay, condition), variant in study.variants().items():
        if essay in sample:
            review = decisions.get(variant.subject)
            fate = "rejected" if review and review.decision == "reject" else "approved"
            decided = review or base_condition(condition) not in study.config.to_review
            fate = "failed" if variant.status != "ok" else fate if decided else "unreviewed"
            fates.setdefault(condition, Counter())[fate] += 1
    wanted = Counter(condition for _, condition in planned_variants(study))
    for name in sorted(fates, key=lambda c: ("@" in c, order.index(base_condition(c)), c)):
        made = fates[name].total()
        planned = max(made, wanted[name])
        counts = {f: fates[name][f] for f in ("failed", "rejected", "unreviewed", "approved")}
        yield {"condition": name, "planned": planned, "not_made": planned - made, **counts}


def corpus_rows(study: StudyFolder, human_scores: dict[str, float]) -> Iterator[Row]:
    """The measures are those recorded with the variants, since a bundle may withhold the texts."""
    sample = study.sample()
    measures = {e: v.original_measures for (e, _), v in study.variants().items() if e in sample}
    names = ["length", *["idiom_count"] * (study.config.language == "zh"), "connective_count"]
    columns = {name: [getattr(own, name) for own in measures.values()] for name in names}
    for name, values in {"human_score": [*human_scores.values()], **columns}.items():
        if values:
            own = pd.Series(values, dtype=float)
            yield {
                "measure": name,
                "n_essays": len(own),
                "mean": own.mean(),
                "sd": own.std(),
                "lowest": own.min(),
                "median": own.median(),
                "highest": own.max(),
            }
