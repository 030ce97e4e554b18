"""What an import did to the human scores that a study already had, and what follows from it."""

from collections.abc import Iterator, Mapping

from probe_stats.collect.records import Essay
from probe_stats.core.errors import listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.study.corpus.entries import Entry
from probe_stats.study.folder.study_folder import StudyFolder

_SHOWN = 5


def score_notes(
    study: StudyFolder,
    entries: list[Entry],
    before: Mapping[str, Essay],
    after: Mapping[str, Essay],
) -> Iterator[str]:
    was = {name: e.human_score for name, e in before.items() if e.human_score is not None}
    now = {name: essay.human_score for name, essay in after.items()}
    if corrected := [name for name in was if now[name] not in (None, was[name])]:
        shown = [f"{quoted(name)} {was[name]:g} → {now[name]:g}" for name in corrected]
        changes = joined(shown[:_SHOWN] + ["…"] * (len(shown) > _SHOWN))
        yield Message("corpus-corrected", n=len(corrected), changes=changes)
    references = freeze.reference_scores if (freeze := study.freeze()) else {}
    if unused := [name for name in corrected if name in references]:
        yield Message("corpus-references-hold", essays=listed(unused, _SHOWN))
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
