"""What an import did to the human scores that a study already had, and what follows from it."""

from collections.abc import Mapping

from probe_stats.collect.records import Essay
from probe_stats.core.errors import listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.study.corpus.files import Entry
from probe_stats.study.folder.study_folder import StudyFolder

_SHOWN = 5


def score_notes(
    study: StudyFolder,
    entries: list[Entry],
    before: Mapping[str, Essay],
    after: Mapping[str, Essay],
) -> list[str]:
    notes: list[str] = []
    was = {name: essay.human_score for name, essay in before.items()}
    now = {name: essay.human_score for name, essay in after.items()}
    if corrected := [
        name for name in was if None not in (was[name], now[name]) if was[name] != now[name]
    ]:
        shown = [f"{quoted(name)} {was[name]:g} → {now[name]:g}" for name in corrected[:_SHOWN]]
        changes = joined(shown + ["…"] * (len(corrected) > _SHOWN))
        notes.append(Message("corpus-corrected", n=len(corrected), changes=changes))
    if (freeze := study.freeze()) and (
        unused := [name for name in corrected if name in freeze.reference_scores]
    ):
        notes.append(Message("corpus-references-hold", essays=listed(unused, _SHOWN)))
    if any(entry.human_score is not None for entry in entries) and (
        emptied := [
            entry.essay
            for entry in entries
            if entry.human_score is None and was.get(entry.essay) is not None
            if before[entry.essay].text == entry.text
        ]
    ):
        notes.append(Message("corpus-empty-score", essays=listed(emptied, _SHOWN)))
    if copies := [
        entry.essay
        for entry in entries
        if entry.essay not in before and entry.human_score is not None
        for flag in after[entry.essay].flags
        if flag.startswith("duplicate of ")
        if was.get(flag.removeprefix("duplicate of "), entry.human_score) != entry.human_score
    ]:
        notes.append(Message("corpus-copy-scored", essays=listed(copies, _SHOWN)))
    return notes
