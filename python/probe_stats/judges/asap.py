"""ASAP's persuasive sets, and their split into essays for tuning and essays for the verdict."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from probe_stats.errors import InputError, quoted
from probe_stats.study.calls import digest
from probe_stats.study.config.judges import Gate
from probe_stats.study.config.section import Scale
from probe_stats.study.corpus_files import MAX_ESSAY_CHARACTERS
from probe_stats.study.records import Essay
from probe_stats.study.sampling import stratified_order
from probe_stats.tables import Column, read_table

Split = Literal["held-out", "development"]


@dataclass(frozen=True)
class EssaySet:
    scale: Scale
    # The QWK of Llama-2-13b-chat, recomputed from the scores released with Mansour et al. 2024.
    reference: float


SETS = {1: EssaySet(Scale(min=2, max=12), 0.300), 2: EssaySet(Scale(min=1, max=6), 0.562)}
_COLUMNS = {
    "essay id": Column(("essay_id",)),
    "essay set": Column(("essay_set",)),
    "essay": Column(("essay",)),
    "score": Column(("domain1_score",)),
}


def reference_qwk(gate: Gate) -> float:
    return gate.reference or SETS[gate.essay_set].reference


def read_asap(path: Path, essay_set: int) -> list[Essay]:
    table, scale = read_table(path, _COLUMNS), SETS[essay_set].scale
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
        if its_set is None:
            raise InputError(f"{table.place(index)}: the essay {quoted(name)} has no essay_set.")
        if its_set != essay_set:
            continue
        if name in essays:
            raise InputError(f"{table.place(index)}: the essay {quoted(name)} is there twice.")
        if not text or score is None or not scale.min <= score <= scale.max:
            raise InputError(
                f"{table.place(index)}: an essay of set {essay_set} needs a text and a "
                f"domain1_score from {scale.min:g} to {scale.max:g}.\n"
                "Use ASAP's training file as it was published."
            )
        if len(text) > MAX_ESSAY_CHARACTERS:
            raise InputError(
                f"{table.place(index)}: the essay {quoted(name)} is longer than the limit of "
                f"{MAX_ESSAY_CHARACTERS:,} characters."
            )
        essays[name] = Essay(essay=name, text=text, human_score=score)
    if not essays:
        raise InputError(f"{path.name} has no essay of set {essay_set}, which [gate] names.")
    return list(essays.values())


def draw(essays: list[Essay], split: Split, size: int) -> list[Essay]:
    """A sample stratified by score.

    An essay's side follows from its id alone, so no seed or size can bring an essay that a prompt
    was tuned on into the verdict, or shop for an easier sample.
    """
    pool = {essay.essay: essay for essay in essays if _side(essay.essay) == split}
    if len(pool) < size:
        raise InputError(
            f"The {split} split needs {size} essays, and this file gives it {len(pool)}.\n"
            f"Use the whole of ASAP, or lower gate.{split.replace('-', '_')} in study.toml."
        )
    order = stratified_order({name: essay.human_score for name, essay in pool.items()}, split)
    return [pool[name] for name in order[:size]]


def _side(name: str) -> Split:
    return "held-out" if int(digest(name), 16) % 3 else "development"
