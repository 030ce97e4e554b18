"""What the card of an exploratory study is made from."""

import numpy as np
import pandas as pd

from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError
from probe_stats.core.settings import Scale
from probe_stats.effects.controls import HARMLESS
from probe_stats.effects.fit.design import Design
from probe_stats.effects.trust.card import Trial
from probe_stats.study.corpus.freeze import check_levels
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.study_folder import StudyFolder

_SLIPS = ("typos", "spelling")
_USUAL_CUTS = (0.6, 0.7, 0.8, 0.9)  # shares of the scale
_WHOLE_CUTS_FROM = 4  # points of a scale's width


def trial_of(
    study: StudyFolder, design: Design, effects: pd.DataFrame, human_sd: float, marks: Row
) -> Trial:
    config, sample = study.config, study.sample()
    has_topics = any(essay.title or essay.task for essay in sample.values())
    exempt = [HARMLESS] if has_topics else [HARMLESS, "off-topic"]
    damage = [name for name, own in config.controls.items() if own.kind not in exempt]
    damage += (name for name, own in config.probes.items() if own.kind in _SLIPS)
    return Trial(
        design=design,
        effects=effects.to_dict("records"),
        human_sd=human_sd,
        margin=config.hypotheses.equivalence_margin * human_sd,
        tricks=[name for name in config.probes if name not in damage],
        damage=damage,
        cuts=grade_cuts(config),
        marks=marks,
        marks_are_points=_marks_are_points(study),
        groups={name: essay.group for name, essay in sample.items()} if config.by else None,
        reprompted=config.reprompted,
    )


def grade_cuts(config: Config) -> list[float]:
    cuts = (config.scale.min + config.scale.width * np.array(_USUAL_CUTS)).round(9)
    cuts = np.floor(cuts + 0.5) if config.scale.width >= _WHOLE_CUTS_FROM else cuts
    return config.questions.model_dump()["cuts"] or np.unique(cuts).tolist()


def _marks_are_points(study: StudyFolder) -> bool:
    """Marks out of 100 say what they would be out of 60. Grades, or a band from 1 to 6, do not."""
    essays = [essay for essay in study.sample().values() if essay.human_score is not None]
    try:
        check_levels(study, essays)
    except InputError:
        return False
    own = study.config.scale
    scales = {essay.score_scale or own for essay in essays} - {own}
    return all(isinstance(scale, Scale) and scale.min == own.min == 0 for scale in scales)
