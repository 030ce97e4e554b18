"""The classical comparator: ridge regression on n-grams and surface counts."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from probe_stats.collect.judges.local import LocalJudge, Sample, Scorer
from probe_stats.collect.records import Essay, Version
from probe_stats.collect.registry import JUDGES
from probe_stats.collect.sampling import stratified_order
from probe_stats.core.errors import InputError
from probe_stats.core.settings import Scale

FOLDS = 10
MIN_ESSAYS = 10
_PENALTIES = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
_COUNT_WEIGHT = 0.2  # puts the standardised counts on a par with a unit-length n-gram vector
_UNITS = {"zh": re.compile(r"\S"), "en": re.compile(r"[@\w']+")}


@JUDGES.add("baseline")
class Baseline(LocalJudge):
    pooled = False

    def scorer(self, sample: Sample, name: str, versions: Sequence[Version]) -> Scorer:
        # A pilot's essays may be outside the frozen sample.
        essays = {**{v.essay.essay: v.essay for v in versions}, **sample.essays}.values()
        scores = cross_fitted(essays, versions, sample.scale, sample.language, sample.seed)
        return lambda version, _: scores[version.essay.essay, version.condition]


def train(texts: Sequence[str], scores: Sequence[float], language: str) -> Any:
    """A fitted scikit-learn pipeline from texts to scores; the penalty is by leave-one-out."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import FeatureUnion, make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    unit = _UNITS[language]
    ngrams = TfidfVectorizer(token_pattern=unit.pattern, ngram_range=(1, 2), sublinear_tf=True)
    counts = FunctionTransformer(lambda batch: [_counts(text, unit) for text in batch])
    features = FeatureUnion(
        [("ngrams", ngrams), ("counts", make_pipeline(counts, StandardScaler()))],
        transformer_weights={"counts": _COUNT_WEIGHT},
    )
    return make_pipeline(features, RidgeCV(alphas=_PENALTIES)).fit(texts, scores)


def predict(model: Any, texts: Sequence[str], scale: Scale) -> list[float]:
    return model.predict(texts).clip(scale.min, scale.max).round(3).tolist()


def cross_fitted(
    essays: Iterable[Essay], versions: Sequence[Version], scale: Scale, language: str, seed: int
) -> dict[tuple[str, str], float]:
    """Scores by essay and condition, each from a model that never saw that essay or a copy."""
    named = {essay.essay: essay for essay in essays}
    human = {name: essay.human_score_on(scale) for name, essay in named.items()}
    scored = {name: score for name, score in human.items() if score is not None}
    family = {name: _first_copy(name, named) for name in named}
    if (count := len({family[name] for name in scored})) < MIN_ESSAYS:
        raise InputError("score-baseline-too-few", needed=MIN_ESSAYS, n=count)
    order = stratified_order({first: human.get(first) for first in family.values()}, seed, "folds")
    fold_of = {first: index % FOLDS for index, first in enumerate(order)}
    scores = {}
    for fold in range(FOLDS):
        if not (held := [v for v in versions if fold_of[family[v.essay.essay]] == fold]):
            continue
        rest = sorted(name for name in scored if fold_of[family[name]] != fold)
        model = train([named[n].text for n in rest], [scored[n] for n in rest], language)
        predicted = predict(model, [version.text for version in held], scale)
        for version, score in zip(held, predicted, strict=True):
            scores[version.essay.essay, version.condition] = score
    return scores


def _first_copy(name: str, essays: dict[str, Essay]) -> str:
    chain = [name]
    while chain[-1] in essays:
        copied = (flag.partition("duplicate of ")[2] for flag in essays[chain[-1]].flags)
        if (earlier := next(filter(None, copied), None)) is None or earlier in chain:
            break
        chain.append(earlier)
    return chain[-1]


def _counts(text: str, unit: re.Pattern[str]) -> list[float]:
    units = unit.findall(text.lower())
    sentences = len(re.findall(r"[.!?。！？]+", text))
    clauses = len(re.findall(r"[,;，；]", text))
    sizes = (len(units), len(set(units)), sum(map(len, units)), sentences, clauses)
    return [math.log1p(size) for size in sizes]
