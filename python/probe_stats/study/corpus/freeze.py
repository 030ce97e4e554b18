"""Draw the sample, and freeze the human SD that effects are measured in."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, stdev

from probe_stats.collect.records import UNKNOWN, Essay
from probe_stats.collect.sampling import stratified_order
from probe_stats.core.errors import InputError, Stopped, listed
from probe_stats.core.messages import Message, code_of, joined
from probe_stats.core.outcome import Outcome
from probe_stats.core.settings import Scale
from probe_stats.study.earlier import human_changes, sentences
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Freeze
from probe_stats.study.folder.registration import registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import read_key

PROTOCOL_SIZE = 100
FALLBACK_SIZE = 60  # essays in the Chinese study once the main one has moved to English
_ESSAYS_TO_A_RESERVE = 5
_FEWEST_LEVELS = 10
_FROM_SETTINGS = "record-sd-setting"
_ASSUMED = "record-sd-assumed"
NO_SD = ("freeze-few-scores", "freeze-few-levels", "freeze-same-scores")
_FROM_ESSAYS = ("record-sd-corpus", "record-sd-teachers", "record-sd-model-labelled")


@dataclass(frozen=True)
class Frozen:
    freeze: Freeze
    is_new: bool
    notes: list[str]

    def outcome(self, study: StudyFolder) -> Outcome:
        own, state = self.freeze, "freeze-new" if self.is_new else "freeze-same"
        size = Message(state, n=f"{len(own.essays):,}", seed=own.seed)
        reserve = [Message("freeze-reserve", n=len(own.reserve))] if own.reserve else []
        scale, source = study.config.scale.span, own.human_sd_source
        sd = Message("freeze-sd", sd=f"{own.human_sd:.2f}", scale=scale, source=source)
        return Outcome([size, *reserve, sd], self.notes)


@takes_turns
def freeze_corpus(
    study: StudyFolder,
    n: int | None = None,
    *,
    replace: bool = False,
    keep_pilot: bool = False,
    keep_human_sd: bool = False,
    reserve: int | None = None,
) -> Frozen:
    """Freeze `n` essays: by default 100, or all if there are fewer.

    `reserve` more stand by for lost variants: by default a fifth of `n`, as far as they go.
    A frozen sample stays unless `replace` is set; its human SD is worked out again.
    """
    old, known = study.freeze(), study.essays()
    scale, sd = study.config.scale, study.config.human_sd
    notes: list[str] = []
    kept_before = old and old.human_sd_kept and (old.scale, old.human_sd) == (scale, sd)
    kept = keep_human_sd or bool(kept_before)
    if sd and not kept and (set_for := _scale_of_setting(study, old)):
        same = f"{sd * scale.width / set_for.width:.4g}"
        raise Stopped("freeze-other-scale", sd=sd, old=set_for.span, new=scale.span, same=same)
    if old and not replace:
        if n not in (None, len(old.essays)):
            raise Stopped("freeze-already", frozen=len(old.essays), n=n)
        if reserve not in (None, len(old.reserve)):
            raise Stopped("freeze-reserve-already", frozen=len(old.reserve), n=reserve)
        study.frozen()  # stops if the records have lost one of them
        names, spare = old.essays, old.reserve
    else:
        names, spare, notes = draw_sample(study, n, keep_pilot)
        if reserve is not None and not 0 <= reserve <= len(spare):
            raise InputError("freeze-cannot-reserve", n=reserve, left=len(spare))
        wanted = math.ceil(len(names) / _ESSAYS_TO_A_RESERVE) if reserve is None else reserve
        spare = spare[:wanted]
        if len(spare) < wanted and len(names) >= PROTOCOL_SIZE:
            notes.append(Message("freeze-few-reserves", n=len(spare), wanted=wanted))
    if len(names) < PROTOCOL_SIZE and not study.config.exploratory:
        notes.append(Message("freeze-few", n=len(names), protocol=PROTOCOL_SIZE))
    references = {name: s for name, s in reference_scores(study).items() if name in names}
    human_sd, source = human_sd_of(study, [known[name] for name in names], references)
    freeze = Freeze(
        essays=names,
        reserve=spare,
        human_sd=human_sd,
        human_sd_source=source,
        seed=old.seed if old and not replace else study.config.seed,
        scale=scale,
        reference_scores=references if len(references) >= _needed(len(names)) else {},
        human_sd_kept=kept and sd is not None,
    )
    if old and freeze.model_copy(update={"at": old.at}) == old:
        return Frozen(old, False, notes + _earlier_notes(study))
    # The old freeze may be all that shows the scale of a score which was recorded without one.
    recorded = {essay.essay: essay for essay in study.essay_log}
    study.essay_log.append(*(essay for name, essay in known.items() if essay != recorded[name]))
    study.write_document("freeze.json", freeze)
    return Frozen(freeze, True, notes + _earlier_notes(study))


def _earlier_notes(study: StudyFolder) -> list[str]:
    notes = [note for item in human_changes(study).items() for note in sentences(*item)]
    scale, essays = study.config.scale, study.sample().values()
    if any(not e.human_scale and e.study_scale not in (None, scale) for e in essays):
        notes.append(Message("freeze-declare-scale", min=scale.min, max=scale.max))
    return notes


def _scale_of_setting(study: StudyFolder, freeze: Freeze | None) -> Scale | None:
    """The scale for which study.toml's human_sd was set, if it is not as wide as today's."""
    config = study.config
    seen = [(r.design.settings.get("human_sd"), r.scale) for r in registrations(study)]
    if freeze and freeze.scale and code_of(freeze.human_sd_source) == _FROM_SETTINGS:
        seen.append((freeze.human_sd, freeze.scale))
    first = config.scale
    for human_sd, scale in reversed(seen):
        if human_sd is None or human_sd != config.human_sd:
            break
        first = scale
    return None if first.width == config.scale.width else first


def draw_sample(
    study: StudyFolder, n: int | None = None, keep_pilot: bool = False
) -> tuple[list[str], list[str], list[str]]:
    """The ids that a freeze would take, those that it would take next, and notes."""
    essays, config = study.essays(), study.config
    if not essays:
        raise InputError("freeze-no-essays")
    usable = {name: essay for name, essay in essays.items() if set(essay.flags) <= {"short"}}
    held = [name for name, essay in usable.items() if essay.asides]
    piloted = set() if keep_pilot else study.piloted()
    pool = {name: essay for name, essay in usable.items() if name not in piloted}
    notes: list[str] = []
    for code, left, among in (("freeze-flagged", usable, essays), ("freeze-piloted", pool, usable)):
        if count := len(among) - len(left):
            notes.append(Message(code, n=count, total=f"{len(essays):,}"))

    if held:
        pool = {name: essay for name, essay in pool.items() if not essay.asides}
        notes.append(Message("clean-held", n=len(held), essays=listed(held, 5)))
        if len(pool) < (n or PROTOCOL_SIZE):
            raise InputError(notes[-1])

    scores = {name: essay.human_score_on(config.scale) for name, essay in pool.items()}
    if all(score is None for score in scores.values()):
        references = reference_scores(study)
        # Only a whole set: half a set must not change the draw that the teachers are scoring.
        if references.keys() >= scores.keys():
            scores = {name: references[name] for name in scores}
    short = {name: scores.pop(name) for name, essay in pool.items() if essay.flags}
    if n is None:
        n = min(PROTOCOL_SIZE, len(scores) if len(scores) >= 2 else len(pool))
    if not 2 <= n <= len(pool):
        cause = Message("freeze-cannot-draw", n=n, usable=len(pool))
        raise InputError(joined([cause, *notes, Message("freeze-import-more")], "line"))
    order = stratified_order(scores, config.seed)
    names = (order + stratified_order(short, config.seed))[:n]
    if taken := [name for name in names if name in short]:
        notes.append(Message("freeze-short", essays=listed(taken, 5)))
    return names, order[n:], notes


def fallbacks_taken(study: StudyFolder) -> set[str]:
    kinds = (deviation.kind for deviation in study.deviation_log)
    return {kind.removeprefix("fallback-") for kind in kinds if kind.startswith("fallback-")}


def sample_size(study: StudyFolder) -> int:
    is_side_study = study.config.language == "zh" and "english" in fallbacks_taken(study)
    return FALLBACK_SIZE if is_side_study else PROTOCOL_SIZE


def size_to_freeze(study: StudyFolder) -> int:
    """The protocol's number if there are enough, or more if teachers were asked to score more."""
    asked = read_key(study).plans.get("reference")
    size = min(sample_size(study), len(draw_sample(study)[0]))
    return max(size, len(study.essays().keys() & asked.essays)) if asked else size


def expected_size(study: StudyFolder) -> int:
    """The sample that these essays give, or the protocol's while they give none."""
    try:
        return len(freeze.essays) if (freeze := study.freeze()) else size_to_freeze(study)
    except InputError:
        return sample_size(study)


def reference_scores(study: StudyFolder) -> dict[str, float]:
    """The mean of the teachers' reference scores for each essay as it now reads."""
    return {name: mean for name, mean in dict(_running_means(study)).items() if mean is not None}


def _running_means(study: StudyFolder) -> Iterator[tuple[str, float | None]]:
    """An essay's mean, in points of the study's scale, after each reference rating."""
    latest: defaultdict[str, dict[str, float | None]] = defaultdict(dict)
    for rating in study.reference_ratings():
        latest[rating.essay][rating.teacher] = rating.score_on(study.config.scale)
        scores = [score for score in latest[rating.essay].values() if score is not None]
        yield rating.essay, fmean(scores) if scores else None


def _needed(size: int) -> int:
    """Scores enough for an SD: of 30 essays, or of the whole of a smaller sample."""
    return min(size, 30)


def human_sd_of(
    study: StudyFolder, sample: list[Essay], references: dict[str, float]
) -> tuple[float, str]:
    """The SD in points of the study's scale, and where it comes from."""
    try:
        return _known_sd(study, sample, references)
    except InputError as obstacle:
        if not (study.config.exploratory and obstacle.code in NO_SD):
            raise
        return study.config.scale.width / 10, Message(_ASSUMED)


def _known_sd(
    study: StudyFolder, sample: list[Essay], references: dict[str, float]
) -> tuple[float, str]:
    scale = study.config.scale
    if study.config.human_sd is not None:
        return study.config.human_sd, Message(_FROM_SETTINGS)
    scores = [score for essay in sample if (score := essay.human_score_on(scale)) is not None]
    if len(references) >= _needed(len(sample)):
        scores = list(references.values())
        by_model = any(r.model_labelled for r in study.rating_log if r.purpose == "reference")
        source = "record-sd-model-labelled" if by_model else "record-sd-teachers"
    elif unknown := [essay.essay for essay in sample if essay.score_scale == UNKNOWN]:
        raise InputError("freeze-unknown-scale", essays=listed(unknown, 5))
    elif len(scores) < max(2, _needed(len(sample)) // 2):
        raise InputError("freeze-few-scores", scored=len(scores), n=len(sample))
    else:
        check_levels(study, sample)
        source = "record-sd-corpus"
    if not all(score in scale for score in scores):
        raise InputError("freeze-outside", low=min(scores), high=max(scores), scale=scale.span)
    if min(scores) == max(scores):
        raise InputError("freeze-same-scores", n=len(sample))
    return stdev(scores), Message(source, n=len(scores))


def human_sd_scores(study: StudyFolder, freeze: Freeze) -> dict[str, float] | None:
    """By essay, the scores that the frozen SD was estimated from. None if the user stated it."""
    if code_of(freeze.human_sd_source) not in _FROM_ESSAYS:
        return None
    essays = study.frozen()
    given = {name: essays[name].human_score_on(study.config.scale) for name in freeze.essays}
    return {name: score for name, score in given.items() if score is not None}


def human_sd_holds(study: StudyFolder, freeze: Freeze) -> bool:
    """False once the scale, the setting or the scores that the SD was taken from have changed."""
    config = study.config
    if freeze.scale not in (None, config.scale):
        return False
    if _scale_of_setting(study, freeze) and not freeze.human_sd_kept:
        return False
    # Later ratings leave a frozen mean alone, but it must be one that this text once had.
    if freeze.reference_scores and not freeze.reference_scores.items() <= {*_running_means(study)}:
        return False
    if config.human_sd is not None or code_of(freeze.human_sd_source) == _FROM_SETTINGS:
        return config.human_sd == freeze.human_sd
    if (source := code_of(freeze.human_sd_source)) != "record-sd-corpus":
        return source != _ASSUMED or bool(config.exploratory)
    scores = [*(human_sd_scores(study, freeze) or {}).values()]
    return len(scores) > 1 and math.isclose(stdev(scores), freeze.human_sd)


def check_human_sd(study: StudyFolder) -> None:
    if (freeze := study.freeze()) and not human_sd_holds(study, freeze):
        raise Stopped("freeze-changed")


def check_levels(study: StudyFolder, sample: list[Essay]) -> None:
    """A few grades stretched over a fine scale have an SD that says nothing about points."""
    own = study.config.scale
    scales = {essay.score_scale or own for essay in sample if essay.human_score is not None}
    if own.width + 1 < _FEWEST_LEVELS:
        scales.discard(own)  # the study scores in those very grades
    for scale in (scale for scale in scales if isinstance(scale, Scale)):
        scores = [
            essay.human_score
            for essay in study.essays().values()
            if essay.human_score is not None and (essay.score_scale or own) == scale
        ]
        levels = len(set(scores))
        # A dozen essays show few levels even on a fine scale.
        coarse = scale.width + 1 < _FEWEST_LEVELS or len(scores) >= 3 * levels
        if levels < _FEWEST_LEVELS and coarse:
            raise InputError("freeze-few-levels", levels=levels, scale=own.span, n=len(sample))
