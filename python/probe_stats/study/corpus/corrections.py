"""Record a change to a study's essays, and say what follows from it."""

from collections.abc import Iterator, Mapping, Sequence

from probe_stats.collect.records import Essay, now
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.study.corpus.entries import Entry
from probe_stats.study.corpus.freeze import human_sd_holds
from probe_stats.study.folder.registration import changes_since, registrations
from probe_stats.study.folder.study_folder import StudyFolder

_SHOWN = 5


def essays_with(study: StudyFolder, ids: Sequence[str]) -> dict[str, Essay]:
    """All of the study's essays, which must include these."""
    known = study.essays()
    if unknown := [name for name in ids if name not in known]:
        raise InputError("clean-unknown", essay=quoted(unknown[0]))
    return known


def save_essays(
    study: StudyFolder, before: Mapping[str, Essay], after: Mapping[str, Essay], record: bool = True
) -> list[str]:
    """Append those that differ, and a removal for each that is gone. Returns the notes."""
    changed = [essay for name, essay in after.items() if essay != before.get(name)]
    changed += [Essay(essay=name, text="", removed=True) for name in before if name not in after]
    if record:
        study.essay_log.append(*(essay.model_copy(update={"at": now()}) for essay in changed))
    return [*_consequences(study, before, after)] if changed else []


def _consequences(
    study: StudyFolder, before: Mapping[str, Essay], after: Mapping[str, Essay]
) -> Iterator[str]:
    kept = {name: (old, after[name]) for name, old in before.items() if name in after}
    corrected = {
        name: f"{quoted(name)} {old.human_score:g} → {new.human_score:g}"
        for name, (old, new) in kept.items()
        if old.human_score is not None and new.human_score not in (None, old.human_score)
    }
    if shown := [*corrected.values()]:
        changes = joined(shown[:_SHOWN] + ["…"] * (len(shown) > _SHOWN))
        yield Message("corpus-corrected", n=len(corrected), changes=changes)
    if n := sum(old.publishable and not new.publishable for old, new in kept.values()):
        yield Message("corpus-withdrawn", n=n)
    if (freeze := study.freeze()) and not study.config.exploratory:  # a probe freezes anew
        if unused := [name for name in corrected if name in freeze.reference_scores]:
            yield Message("corpus-references-hold", essays=listed(unused, _SHOWN))
        if after.keys() - before.keys():
            yield Message("corpus-not-in-sample")
        if not human_sd_holds(study, freeze):
            yield Message("corpus-freeze-again")
        if (made := registrations(study)) and changes_since(made[-1], study):
            yield Message("corpus-amend")


def score_notes(
    entries: list[Entry], before: Mapping[str, Essay], after: Mapping[str, Essay]
) -> Iterator[str]:
    """Scores of an import that may not do what its user meant."""
    was = {name for name, essay in before.items() if essay.human_score is not None}
    given = {entry.essay: entry.human_score for entry in entries if entry.human_score is not None}
    same = (e.essay for e in entries if e.essay in was and before[e.essay].text == e.text)
    if given and (emptied := [name for name in same if name not in given]):
        yield Message("corpus-empty-score", essays=listed(emptied, _SHOWN))
    if copies := [
        name
        for name, score in given.items()
        for flag in after[name].flags
        if name not in before and flag.startswith("duplicate of ")
        if (first := before.get(flag.removeprefix("duplicate of "))) and first.human_score != score
    ]:
        yield Message("corpus-copy-scored", essays=listed(copies, _SHOWN))
