"""Correct or remove essays that a study has. The earlier records stay, and are never bundled."""

from collections.abc import Sequence
from typing import Any

from probe_stats.collect.text.layout import tidy_text
from probe_stats.core.errors import InputError, ProbeStatsError, Stopped, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import fold
from probe_stats.study.corpus.corrections import essays_with, save_essays
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import missed_scale
from probe_stats.study.corpus.texts import aside_notes, flagged
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import read_key


@takes_turns
def remove_essays(study: StudyFolder, ids: Sequence[str], from_sample: bool = False) -> Outcome:
    """With `from_sample`, a frozen sample goes on without them, and its human SD is taken again."""
    known, freeze = essays_with(study, ids), study.freeze()
    outcome = Outcome([Message("corpus-removed", essays=listed(dict.fromkeys(ids), 5))])
    if freeze and (drawn := [name for name in (*freeze.essays, *freeze.reserve) if name in ids]):
        if not from_sample:
            raise Stopped("corpus-in-sample", essays=listed(drawn, 5))
        rest = {
            "essays": [name for name in freeze.essays if name not in ids],
            "reserve": [name for name in freeze.reserve if name not in ids],
            "reference_scores": {k: v for k, v in freeze.reference_scores.items() if k not in ids},
        }
        if len(rest["essays"]) < 2:
            raise InputError("corpus-sample-emptied")
        # The sample first: after a kill in between, it names no essay that is gone.
        study.write_document("freeze.json", freeze.model_copy(update=rest))
        try:
            outcome.said += freeze_corpus(study).outcome(study).said
        except ProbeStatsError as obstacle:
            outcome.notes.append(obstacle.message)
    left = {name: essay for name, essay in known.items() if name not in ids}
    outcome.notes += save_essays(study, known, flagged(left, study.config.language))
    return outcome


@takes_turns
def edit_essays(study: StudyFolder, ids: Sequence[str], **changes: Any) -> Outcome:
    """Set `publishable` for these essays or for all, or one's `essay`, `title` or `human_score`."""
    known, scale = essays_with(study, ids), study.config.scale
    if not changes or (len(ids) != 1 and changes.keys() != {"publishable"}):
        raise InputError("corpus-edit-what")
    for key in changes.keys() & {"essay", "title"}:
        changes[key] = " ".join(tidy_text(changes[key]).split())
    after = {}
    for name, old in known.items():
        new = old.model_copy(update=changes) if name in ids or not ids else old
        if new.essay != name:
            _check_new_id(study, name, new.essay)
        if new.title != old.title:
            new = new.model_copy(update={"asides_kept": False})
        if new.human_score != old.human_score:
            given_on = scale if old.human_score is None else old.study_scale
            new = new.model_copy(update={"study_scale": given_on})
            if missed := missed_scale(new, scale):
                raise InputError("corpus-edit-outside", score=new.human_score, scale=missed)
        after[new.essay] = new
    changed = [essay for name, essay in after.items() if essay != known.get(name)]
    notes = save_essays(study, known, flagged(after, study.config.language))
    return Outcome([Message("corpus-edited", n=len(changed))], [*aside_notes(changed), *notes])


def _check_new_id(study: StudyFolder, old: str, new: str) -> None:
    """Variants, forms and the sample know an essay by its id, and would lose it."""
    if not new or fold(new) in (fold(name) for name in study.essays() if name != old):
        raise InputError("corpus-edit-id-taken", name=quoted(new))
    used = {variant.essay for variant in study.variant_log}
    used |= {slot.essay for slot in read_key(study).slots.values()}
    if old in used or (study.freeze() and old in study.frozen()):
        raise Stopped("corpus-edit-id-used", name=quoted(old))
