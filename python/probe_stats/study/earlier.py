"""What a study still uses from before a change of design, and what it puts out of the way."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from probe_stats.collect.records import UNKNOWN, Essay, Unknown, Version
from probe_stats.core.errors import InputError, system_cause
from probe_stats.core.messages import Message
from probe_stats.core.settings import Scale
from probe_stats.study.folder.records import Rating
from probe_stats.study.folder.registration import registrations
from probe_stats.study.folder.study_folder import StudyFolder

Change = tuple[str, str]  # what changed, and the scale that a score was converted from


def earlier_scores(study: StudyFolder, versions: Sequence[Version]) -> list[dict[str, object]]:
    """How many of the records behind the results were not made on today's terms, and why."""
    found = {
        **human_changes(study),
        "blind": rating_changes(study, study.blind_ratings(versions)),
        "variants": Counter(_counter_changes(study, versions)),
    }
    return [
        {"records": records, "change": change, "given_on": given_on, "n": n}
        for records, counts in found.items()
        for (change, given_on), n in sorted(counts.items())
    ]


def human_changes(study: StudyFolder) -> dict[str, Counter[Change]]:
    """Of the scores that stand as the sample's human scores."""
    freeze = study.freeze()
    if freeze and freeze.reference_scores:
        latest = {(r.essay, r.teacher): r for r in study.reference_ratings()}
        used = (r for r in latest.values() if r.essay in freeze.reference_scores)
        return {"reference": rating_changes(study, used)}
    return {"corpus": corpus_changes(study, study.sample().values())}


def corpus_changes(study: StudyFolder, essays: Iterable[Essay]) -> Counter[Change]:
    scales = (essay.score_scale for essay in essays if essay.human_score is not None)
    return Counter(change for scale in scales for change in _scale_change(study, scale))


def rating_changes(study: StudyFolder, ratings: Iterable[Rating]) -> Counter[Change]:
    rubric, essays = study.rubric_hash(), study.essays()
    counts: Counter[Change] = Counter()
    for rating in (r for r in ratings if r.score is not None and r.essay in essays):
        counts.update(_scale_change(study, rating.scale))
        for name, then, now in (
            ("rubric", rating.rubric, rubric),
            ("heading", rating.heading, essays[rating.essay].heading),
        ):
            if then not in ("", now) and rating.scale != UNKNOWN:
                counts[f"{name}_unknown" if then == UNKNOWN else name, ""] += 1
    return counts


def sentence(records: str, change: str, given_on: str, n: int) -> str:
    """For a row of `earlier_scores`."""
    whose = Message(f"earlier-whose-{records}")
    return Message(f"earlier-why-{change}", whose=whose, scale=given_on, n=f"{n:,}")


def sentences(records: str, counts: Counter[Change]) -> list[str]:
    return [sentence(records, *change, n) for change, n in sorted(counts.items())]


def set_results_aside(study: StudyFolder) -> list[str]:
    """After a deviation, move the analysis of the design before it. Returns a note, if it did."""
    from probe_stats.study.results.files import FILES  # loads the writers, which `status` must not

    names = (*FILES, "figures")
    if not (paths := [path for name in names if (path := study.results / name).exists()]):
        return []
    folder = study.results / f"before-deviation-{len(list(study.deviation_log))}"
    try:
        folder.mkdir(exist_ok=True)
        for path in paths:
            path.replace(folder / path.name)
    except OSError as error:
        raise InputError("earlier-stuck", path=error.filename, cause=system_cause(error)) from None
    return [Message("earlier-moved", folder=folder)]


def _scale_change(study: StudyFolder, scale: Scale | Unknown | None) -> Iterator[Change]:
    if scale == UNKNOWN:
        yield "scale_unknown", ""
    elif isinstance(scale, Scale) and scale != study.config.scale:
        yield "converted", scale.span


def _counter_changes(study: StudyFolder, versions: Sequence[Version]) -> Iterator[Change]:
    registered = registrations(study)
    for variant in (version.variant for version in versions if version.variant):
        then = [r for r in registered if r.at <= variant.at][-1:] or registered[:1]
        if then and then[0].counter != registered[-1].counter:
            yield "counter", ""
