"""Hold back essays that show a name, a class or a teacher's mark, until the user has decided."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from probe_stats.collect.records import Essay
from probe_stats.collect.text.asides import Aside, without_asides
from probe_stats.core.errors import Stopped, listed
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.study.corpus.corrections import essays_with, save_essays
from probe_stats.study.corpus.texts import flagged
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder


@dataclass(frozen=True)
class Cleaned:
    found: dict[str, tuple[Aside, ...]]  # by essay
    notes: list[str]
    action: Literal["remove", "keep"] | None

    def outcome(self, study: StudyFolder) -> Outcome:
        lines = (f"  {name}: {aside.text}" for name, own in self.found.items() for aside in own)
        done = {"remove": "clean-removed", "keep": "clean-kept", None: "clean-found"}[self.action]
        said = Message(done, n=len(self.found)) if self.found else Message("clean-none")
        return Outcome([*lines, said], self.notes)


@takes_turns
def clean_corpus(
    study: StudyFolder, action: Literal["remove", "keep"] | None = None, ids: Sequence[str] = ()
) -> Cleaned:
    """Remove the asides of these essays, or of all, or keep them as the writer's own words.

    Without an action, they are only found.
    """
    essays = essays_with(study, ids)
    # An essay that is named is looked at again, so that a wrong "keep" can be put right.
    chosen = [essays[name].model_copy(update={"asides_kept": False}) for name in ids]
    found = {essay.essay: essay.asides for essay in chosen or essays.values() if essay.asides}
    if action is None or not found:
        return Cleaned(found, [], action)
    after = dict(essays)
    for name in found:
        title, text = essays[name].title, essays[name].text
        if action == "remove":
            title, text = without_asides(title, text)
        update = {"title": title, "text": text, "asides_kept": action == "keep"}
        after[name] = essays[name].model_copy(update=update)
    notes = save_essays(study, essays, flagged(after, study.config.language))
    is_frozen = study.freeze() and not study.config.exploratory  # a probe freezes anew
    if action == "remove" and is_frozen and found.keys() & study.frozen().keys():
        notes.append(Message("clean-remake"))
    if more := [name for name in found if after[name].asides]:
        notes.append(Message("clean-held", n=len(more), essays=listed(more, 5)))
    return Cleaned(found, notes, action)


def check_clean(essays: Iterable[Essay]) -> None:
    """Before a text goes to a judge, the rewriter or a teacher."""
    if held := list(dict.fromkeys(essay.essay for essay in essays if essay.asides)):
        raise Stopped("clean-held", n=len(held), essays=listed(held, 5))
