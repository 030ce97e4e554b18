"""ASAP's persuasive sets, and their split into essays for tuning and essays for the verdict."""

from pathlib import Path
from typing import Literal

from probe_stats.collect.calls import digest
from probe_stats.collect.records import Essay
from probe_stats.collect.sampling import stratified_order
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.tables import Column, read_table
from probe_stats.study.corpus.entries import ASAP_SCALES, MAX_ESSAY_CHARACTERS
from probe_stats.study.folder.config import Gate

Split = Literal["held-out", "development"]

# By set: the QWK of Llama-2-13b-chat, recomputed from the scores released with Mansour et al. 2024.
REFERENCES = {1: 0.300, 2: 0.562}
_COLUMNS = {
    "essay id": Column(("essay_id",)),
    "essay set": Column(("essay_set",)),
    "essay": Column(("essay",)),
    "score": Column(("domain1_score",)),
}


def reference_qwk(gate: Gate) -> float:
    return gate.reference or REFERENCES[gate.essay_set]


def read_asap(path: Path, essay_set: int) -> list[Essay]:
    table, scale = read_table(path, _COLUMNS, prose=True), ASAP_SCALES[essay_set]
    rows = zip(
        table.numbers("essay set"),
        # An id decides its essay's split, so 2978.0 from a re-saved file must stay 2978.
        [name.removesuffix(".0") for name in table.ids("essay id")],
        table.texts("essay"),
        table.numbers("score"),
        strict=True,
    )
    essays: dict[str, Essay] = {}
    for index, (its_set, name, text, score) in enumerate(rows):
        place = table.place(index)
        if its_set is None:
            raise InputError("gate-no-set", place=place, name=quoted(name))
        if its_set != essay_set:
            continue
        if name in essays:
            raise InputError("gate-twice", place=place, name=quoted(name))
        if not text or score is None or score not in scale:
            raise InputError(
                "gate-bad-essay", place=place, set=essay_set, low=scale.min, high=scale.max
            )
        if len(text) > MAX_ESSAY_CHARACTERS:
            limit = f"{MAX_ESSAY_CHARACTERS:,}"
            raise InputError("gate-too-long", place=place, name=quoted(name), limit=limit)
        essays[name] = Essay(essay=name, text=text, human_score=score)
    if not essays:
        raise InputError("gate-empty-set", file=path.name, set=essay_set)
    return list(essays.values())


def draw(essays: list[Essay], split: Split, size: int) -> list[Essay]:
    """A sample stratified by score.

    An essay's side follows from its id alone, so no seed or size can bring an essay that a prompt
    was tuned on into the verdict, or shop for an easier sample.
    """
    pool = {essay.essay: essay for essay in essays if _side(essay.essay) == split}
    if len(pool) < size:
        key = split.replace("-", "_")
        raise InputError("gate-too-few", split=split, needed=size, n=len(pool), key=key)
    order = stratified_order({name: essay.human_score for name, essay in pool.items()}, split)
    return [pool[name] for name in order[:size]]


def _side(name: str) -> Split:
    return "held-out" if int(digest(name), 16) % 3 else "development"
