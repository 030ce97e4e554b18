"""Bring essays into a study."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from probe_stats.collect.records import Essay
from probe_stats.collect.text.layout import tidy_text
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.settings import Scale
from probe_stats.core.tables import fold
from probe_stats.study.corpus.corrections import save_essays, score_notes
from probe_stats.study.corpus.documents import read_corpus
from probe_stats.study.corpus.duplicates import find_duplicates
from probe_stats.study.corpus.entries import Entry
from probe_stats.study.corpus.texts import (
    aside_notes,
    check_language,
    faults_of,
    flagged,
    mended,
    repaired,
    still_clean,
)
from probe_stats.study.earlier import corpus_changes, sentences
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder

_FEW_SCORES, _MANY_SCORES = 5, 20


@dataclass(frozen=True)
class CorpusImport:
    added: int
    updated: int
    unchanged: int
    notes: list[str]
    essays: list[Essay]  # of this file, as they were read

    @property
    def scored(self) -> int:
        return sum(essay.human_score is not None for essay in self.essays)

    def outcome(self, study: StudyFolder) -> Outcome:
        counts = {name: getattr(self, name) for name in ("added", "updated", "unchanged", "scored")}
        shown = {name: f"{n:,}" for name, n in {"total": len(self.essays), **counts}.items()}
        outcome = Outcome([Message("corpus-imported", **shown)], self.notes)
        for kind in ("empty", "short", "duplicate", "near-duplicate"):
            if ids := [e.essay for e in self.essays if any(f.startswith(kind) for f in e.flags)]:
                about = {"kind": kind, "n": len(ids), "essays": listed(ids, 4)}
                outcome.said.append(Message("corpus-flagged", **about))
        return outcome


@takes_turns
def import_corpus(
    study: StudyFolder,
    path: Path,
    *,
    sheet: str | None = None,
    scores: Path | None = None,
    human_scale: tuple[float, float] | None = None,
    task_text: str | None = None,
    source: str | None = None,
    publishable: bool | None = None,
    essay_set: int | None = None,
    leave_out: Collection[str] = (),
    replace: bool = False,
    record: bool = True,
    read: tuple[list[Entry], list[str]] | None = None,
    **columns: str | None,
) -> CorpusImport:
    """Add a file's or a folder's essays, all or none. What is not given stays as it was recorded.

    But a text may be published only if its latest import says so. A score sheet alone changes
    only the scores of the essays that it names.
    `task_text` goes to the essays that have no task. `replace` lets a known id take a new text.
    Without `record`, nothing is written. `read` is `read_corpus`'s result, if the caller has it.
    `columns` are the user's names for the columns `essay`, `text`, `title`, `task` and `human`.
    `by` names that of the writers' groups.
    """
    try:
        declared = Scale(min=human_scale[0], max=human_scale[1]) if human_scale else None
    except ValidationError:
        raise InputError("corpus-scale-order") from None
    known = study.essays()
    entries, notes = read or read_corpus(path, columns, sheet, scores, _nameable(study))
    entries = [e for e in _one_set(entries, essay_set, path) if e.essay not in leave_out]
    entries, repairs = repaired(entries, {} if replace else known)
    entries = [still_clean(entry, known) for entry in entries]
    _check_ids(entries, known, replace)
    new = [e for e in entries if e.essay not in known or known[e.essay].text != e.text]
    check_language(new, study.config.language)
    essays, own = dict(known), study.config.scale
    rescaled = any(_of_earlier_scale(essay, own) for essay in known.values())
    for entry in entries:
        old = known.get(entry.essay) or Essay(essay=entry.essay, text="")
        old = _carried_over(old, entry.text, study.config.language)
        is_same = entry.text == old.text and entry.title in ("", old.title)
        scored = entry.human_score not in (None, old.human_score)  # anew
        stays_open = entry.score_only and old.publishable
        essay = essays[entry.essay] = old.model_copy(
            update={
                "title": entry.title or old.title,
                "task": entry.task or tidy_text(task_text or "") or old.task,
                "text": entry.text,
                "group": entry.group if columns.get("by") else old.group,
                "asides_kept": old.asides_kept and is_same,
                "human_score": entry.human_score if scored else old.human_score,
                "human_scale": declared or entry.scale or old.human_scale,
                "study_scale": own if scored else old.study_scale,
                "source": source or old.source,
                "source_given": bool(source) or old.source_given,
                "publishable": stays_open if publishable is None else publishable,
            }
        )
        place = entry.score_place or entry.place
        if scored and rescaled and not essay.human_scale:
            raise InputError("corpus-which-scale", place=place, scale=own.span)
        if scale := missed_scale(essay, own):
            raise InputError("corpus-outside", place=place, score=essay.human_score, scale=scale)
    _check_scale([essays[entry.essay] for entry in entries], known, own)
    essays = flagged(essays, study.config.language)
    imported = [essays[entry.essay] for entry in entries]
    added = sum(essay.essay not in known for essay in imported)
    unchanged = sum(essay == known.get(essay.essay) for essay in imported)
    by_hand = not study.config.exploratory  # a probe cleans the essays, and publishes none
    notes += [*repairs, *(aside_notes(imported) if by_hand else ())]
    if garbled := [essay.essay for essay in imported if "\ufffd" in essay.text]:
        notes.append(Message("corpus-garbled", essays=listed(garbled, 5)))
    notes += [*save_essays(study, known, essays, record), *score_notes(entries, known, essays)]
    if earlier := [essay for essay in imported if _of_earlier_scale(essay, own)]:
        notes += sentences("corpus", corpus_changes(study, earlier))
        notes.append(Message("corpus-scale-kept"))
    if len(sets := sorted({entry.essay_set for entry in entries})) > 1:
        notes.append(Message("corpus-several-sets", sets=listed(sets)))
    if by_hand and publishable is None and not all(entry.score_only for entry in entries):
        notes.append(Message("corpus-withheld"))
    return CorpusImport(added, len(imported) - added - unchanged, unchanged, notes, imported)


def missed_scale(essay: Essay, study_scale: Scale) -> str:
    """The scale of its human score in words, if the score lies outside it."""
    score, scale = essay.human_score, essay.score_scale or study_scale
    if score is None or not isinstance(scale, Scale) or score in scale:
        return ""
    return scale.span


def _nameable(study: StudyFolder) -> list[Essay]:
    """What a sheet may name: removed essays too, but not an old id, whose score would be lost."""
    texts = {essay.text for essay in study.essays().values()}
    renamed = {essay.essay for essay in study.essay_log if essay.text in texts}
    latest = {essay.essay: essay for essay in study.essay_log}.values()
    return [essay for essay in latest if not (essay.removed and essay.essay in renamed)]


def _one_set(entries: list[Entry], essay_set: int | None, path: Path) -> list[Entry]:
    if essay_set is None:
        return entries
    if chosen := [entry for entry in entries if entry.essay_set == str(essay_set)]:
        return chosen
    if sets := sorted({entry.essay_set for entry in entries} - {""}):
        raise InputError("corpus-no-such-set", file=path.name, set=essay_set, sets=listed(sets))
    raise InputError("corpus-no-sets", file=path.name, set=essay_set)


def _check_ids(entries: list[Entry], known: dict[str, Essay], replace: bool) -> None:
    spelling = {fold(name): name for name in known}
    for entry in entries:
        old, name = known.get(entry.essay), quoted(entry.essay)
        if old is None and (twin := spelling.get(fold(entry.essay))):
            raise InputError("corpus-twin", place=entry.place, name=name, twin=quoted(twin))
        if old and old.text and old.text != entry.text and not replace:
            raise InputError("corpus-id-taken", place=entry.place, name=name)


def _of_earlier_scale(essay: Essay, study_scale: Scale) -> bool:
    return not essay.human_scale and essay.study_scale not in (None, study_scale)


def _carried_over(old: Essay, text: str, language: str) -> Essay:
    """What a record keeps when it takes this text. A correction keeps more than another essay."""
    if old.text in ("", text):
        return old
    if find_duplicates({"old": mended(old.text, faults_of(old.text)), "new": text}, language):
        return old
    return Essay(essay=old.essay, text="", task=old.task)


def _check_scale(imported: list[Essay], known: dict[str, Essay], scale: Scale) -> None:
    """Scores out of 25 fit into a scale of 60, and would give less than half the human SD."""

    def undeclared(essays: Iterable[Essay]) -> dict[str, float]:
        plain = (e for e in essays if not e.human_scale and e.study_scale == scale)
        return {e.essay: e.human_score for e in plain if e.human_score is not None}

    scores, earlier = undeclared(imported), undeclared(known.values())
    if scores.items() <= earlier.items():
        return
    if len(scores) < _FEW_SCORES:
        scores = earlier | scores
    low, high = min(scores.values()), max(scores.values())
    reach = 2 / 3 if len(scores) >= _MANY_SCORES else 1 / 2
    if len(scores) >= _FEW_SCORES and high <= scale.min + reach * scale.width:
        raise InputError("corpus-low-scores", low=low, high=high, scale=scale.span, **dict(scale))
