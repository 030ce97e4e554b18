"""Bring essays into a study."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from probe_stats.errors import InputError, listed, quoted
from probe_stats.steps.corpus.freeze import human_sd_holds
from probe_stats.steps.earlier import corpus_changes, sentences
from probe_stats.study.config.section import Scale
from probe_stats.study.corpus_files import Columns, Entry, read_corpus, tidy_text
from probe_stats.study.duplicates import find_duplicates
from probe_stats.study.folder import Study
from probe_stats.study.log import now
from probe_stats.study.records import Essay, span
from probe_stats.tables import fold

SHORT = {"zh": 100, "en": 50}  # characters, words


@dataclass(frozen=True)
class CorpusImport:
    added: int
    updated: int
    unchanged: int
    scored: int
    publishable: int
    flagged: dict[str, list[str]]  # the flags of this file's essays, by id
    notes: list[str]


def import_corpus(
    study: Study,
    path: Path,
    *,
    columns: Columns | None = None,
    sheet: str | None = None,
    scores: Path | None = None,
    human_scale: Scale | None = None,
    task: str | None = None,
    source: str | None = None,
    publishable: bool | None = None,
    essay_set: int | None = None,
    leave_out: Collection[str] = (),
    replace: bool = False,
) -> CorpusImport:
    """Add a file's or a folder's essays, all or none. What is not given stays as it was recorded.

    `task` goes to the essays that have none. `replace` lets a known id take a new text.
    """
    entries, notes = read_corpus(path, columns or Columns(), sheet, scores)
    entries = [e for e in _one_set(entries, essay_set, path) if e.essay not in leave_out]
    known = study.essays()
    _check_ids(entries, known, replace)
    essays, own = dict(known), study.config.scale
    rescaled = any(_of_earlier_scale(essay, own) for essay in known.values())
    for entry in entries:
        old = known.get(entry.essay) or Essay(
            essay=entry.essay, text="", source=path.resolve().name
        )
        scored = entry.human_score not in (None, old.human_score)  # anew
        essay = essays[entry.essay] = old.model_copy(
            update={
                "title": entry.title or old.title,
                "task": entry.task or tidy_text(task or "") or old.task,
                "text": entry.text,
                "human_score": entry.human_score if scored else old.human_score,
                "human_scale": human_scale or entry.scale or old.human_scale,
                "study_scale": own if scored else old.study_scale,
                "source": source or old.source,
                "publishable": old.publishable if publishable is None else publishable,
            }
        )
        if scored and rescaled and not essay.human_scale:
            raise InputError(
                f"{entry.score_place or entry.place}: this human score is new, and `scale` has "
                f"changed to {span(own)} since the study's other scores were imported.\n"
                "Say which scale this file's scores are on, with --human-scale MIN MAX."
            )
        _check_score(essay, own, entry.score_place or entry.place)
    essays = _flagged(essays, study.config.language)
    changed = [essay for name, essay in essays.items() if essay != known.get(name)]
    study.essay_log.append(*(essay.model_copy(update={"at": now()}) for essay in changed))

    imported = [essays[entry.essay] for entry in entries]
    added = sum(essay.essay not in known for essay in imported)
    unchanged = sum(essay == known.get(essay.essay) for essay in imported)
    notes += _doubts(imported, study)
    if earlier := [essay for essay in imported if _of_earlier_scale(essay, own)]:
        notes += sentences("corpus", corpus_changes(study, earlier))
        notes.append("A score keeps the scale of its first import, unless you give --human-scale.")
    if inherited := [
        entry.essay
        for entry in entries
        if entry.human_score is None and (was := known.get(entry.essay))
        if was.human_score is not None and was.text not in ("", entry.text)
    ]:
        notes.append(f"The new texts of {listed(inherited, 5)} keep the old texts' human scores.")
    if len(sets := sorted({entry.essay_set for entry in entries})) > 1:
        notes.append(
            f"The sets {listed(sets)} have different tasks and scales. A study normally takes "
            "one, with --set."
        )
    if freeze := study.freeze():
        if added:
            notes.append("The sample is frozen already, and the new essays are not in it.")
        if not human_sd_holds(study, freeze):
            notes.append("The human scores have changed. Run `probe-stats corpus freeze` again.")
    return CorpusImport(
        added=added,
        updated=len(imported) - added - unchanged,
        unchanged=unchanged,
        scored=sum(essay.human_score is not None for essay in imported),
        publishable=sum(essay.publishable for essay in imported),
        flagged={essay.essay: essay.flags for essay in imported if essay.flags},
        notes=notes,
    )


def _one_set(entries: list[Entry], essay_set: int | None, path: Path) -> list[Entry]:
    if essay_set is None:
        return entries
    if chosen := [entry for entry in entries if entry.essay_set == str(essay_set)]:
        return chosen
    sets = sorted({entry.essay_set for entry in entries} - {""})
    has = f"Its sets are {listed(sets)}." if sets else "It has no essay_set column."
    raise InputError(f"{path.name} has no essay of set {essay_set}. {has}")


def _check_ids(entries: list[Entry], known: dict[str, Essay], replace: bool) -> None:
    spelling = {fold(name): name for name in known}
    for entry in entries:
        old = known.get(entry.essay)
        if old is None and (twin := spelling.get(fold(entry.essay))):
            raise InputError(
                f"{entry.place}: the id {quoted(entry.essay)} differs only in case, width or "
                f"spacing from the study's {quoted(twin)}.\n"
                "Spell them alike if they are one, or rename one of them."
            )
        if old and old.text and old.text != entry.text and not replace:
            raise InputError(
                f"{entry.place}: the study has another text under the id {quoted(entry.essay)}.\n"
                "Give this essay an id of its own, or put it in the old one's place with "
                "--replace. Its variants must then be made again."
            )


def _of_earlier_scale(essay: Essay, study_scale: Scale) -> bool:
    return not essay.human_scale and essay.study_scale not in (None, study_scale)


def _check_score(essay: Essay, study_scale: Scale, place: str) -> None:
    if not isinstance(scale := essay.score_scale or study_scale, Scale):
        return
    if essay.human_score is not None and not scale.min <= essay.human_score <= scale.max:
        raise InputError(
            f"{place}: the human score {essay.human_score:g} is outside the scale "
            f"{scale.min:g}–{scale.max:g}.\n"
            "Mend the score, or declare the corpus's own scale with --human-scale MIN MAX."
        )


def _flagged(essays: dict[str, Essay], language: str) -> dict[str, Essay]:
    repeats = find_duplicates({name: essay.text for name, essay in essays.items()}, language)
    flagged = {}
    for name, essay in essays.items():
        words = essay.text.split()
        flags = [repeats[name]] if name in repeats else []
        if (len("".join(words)) if language == "zh" else len(words)) < SHORT[language]:
            flags.append("short" if words else "empty")
        flagged[name] = essay.model_copy(update={"flags": flags})
    return flagged


def _doubts(essays: list[Essay], study: Study) -> list[str]:
    """What is allowed but is more often a mistake."""
    notes, scale = [], study.config.scale
    undeclared = [
        e.human_score
        for e in essays
        if e.human_score is not None and not e.human_scale and e.study_scale == scale
    ]
    if undeclared and max(undeclared) < scale.min + scale.width / 2:
        notes.append(
            f"The human scores run from {min(undeclared):g} to {max(undeclared):g}, and are taken "
            f"to be on the study's scale of {scale.min:g}–{scale.max:g}. If they have a scale of "
            "their own, import again with --human-scale MIN MAX."
        )
    starts = "".join(essay.text[:100] for essay in essays)
    chinese = sum("一" <= char <= "鿿" for char in starts) > len(starts) / 4
    if starts and chinese != (study.config.language == "zh"):
        notes.append(
            f"These essays are {'' if chinese else 'not '}in Chinese, but study.toml says "
            f'language = "{study.config.language}".'
        )
    elif not chinese and (mixed := [e.essay for e in essays if re.search("[一-鿿]", e.text)]):
        notes.append(
            f"There are Chinese characters in {listed(mixed, 5)}. A short file in a Windows "
            "encoding can be misread so: save it as UTF-8, and import it with --replace."
        )
    if garbled := [essay.essay for essay in essays if "\ufffd" in essay.text]:
        notes.append(
            f"Some characters were lost before the import (\ufffd) in {listed(garbled, 5)}."
        )
    return notes
