"""A script's anova() between two fits, against the same test at the optimum of each."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
from scipy.special import chdtrc

from probe_stats.auditing.against import nest
from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM, fit_both
from probe_stats.auditing.conclusions import LEVEL
from probe_stats.auditing.design import build_design
from probe_stats.auditing.model.saved import Saved
from probe_stats.auditing.model.variables import Model
from probe_stats.auditing.paper.workers import Task, Workers
from probe_stats.auditing.result import AuditResult
from probe_stats.auditing.stored import GLMM_LOGLIK_TOLERANCE
from probe_stats.core.checks import AGREE, DISAGREE, UNCHECKED, Row
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message

Reader = Callable[[str], tuple[Model, Saved]]


def compare_models(
    anovas: list[Row],
    read: Reader,
    audits: Mapping[str, AuditResult | str],
    labels: Mapping[str, str],
    workers: Workers,
) -> list[Row]:
    """A row for each pair of fits. A plain regression has no key, and no optimum to miss."""

    @cache
    def best(key: str, by_ml: bool) -> Task[float]:
        return workers.start(partial(_best, read, key, audits[key], by_ml))

    def start(anova: Row) -> Callable[[], Row]:
        """Sets the workers to work; the function waits for the row."""
        models, keys = anova["models"], [model["key"] for model in anova["models"]]
        done = [own for own in map(audits.get, keys) if isinstance(own, AuditResult)]
        # A restricted likelihood compares only models with the same fixed effects.
        is_same = len(done) == 2 and {*done[0].fixed["term"]} == {*done[1].fixed["term"]}
        refit, by_reml = anova["test"]["refit"], any(own.method == "REML" for own in done)
        tasks = {key: best(key, refit or not is_same) for key in keys if key}
        fault = workers.start(partial(_fault_of_nesting, read, *keys))
        smaller, larger = (labels.get(model["key"], model["formula"]) for model in models)
        is_glmm = any(own.family != "gaussian" for own in done)

        def row() -> Row:
            found = {key: finish() for key, finish in tasks.items()}
            logliks = [found.get(model["key"], model["loglik"]) for model in models]
            test = _test(anova["test"], logliks, fault(), is_glmm)
            if test["check"] == DISAGREE and by_reml and not (refit or is_same):
                test["reason"] = Message("paper-anova-reml")
            return {"smaller": smaller, "larger": larger, "place": anova["place"], **test}

        return row

    distinct = {
        (*(model["key"] or model["formula"] for model in own["models"]), own["test"]["refit"]): own
        for own in anovas
        if all(model["key"] in (None, *audits) for model in own["models"])
    }
    started = [*map(start, distinct.values())]
    return [row() for row in started]


def _test(stored: Row, logliks: list[float | str], fault: str, is_glmm: bool) -> Row:
    p_stored = chdtrc(df := stored["df"], stored["chisq"])
    row = {"df": df, "chisq_stored": stored["chisq"], "p_value_stored": p_stored}
    if why := next((own for own in (*logliks, fault) if own and isinstance(own, str)), ""):
        return row | {"check": UNCHECKED, "reason": why, "changes": False}
    chisq = max(2 * (float(logliks[1]) - float(logliks[0])), 0)
    widest = 4 * (GLMM_LOGLIK_TOLERANCE if is_glmm else SHORT_OF_OPTIMUM)
    check = AGREE if abs(chisq - stored["chisq"]) <= widest else DISAGREE
    changes = bool((p_stored < LEVEL) != ((p := chdtrc(df, chisq)) < LEVEL))
    return row | {"chisq": chisq, "p_value": p, "check": check, "reason": "", "changes": changes}


def _best(read: Reader, key: str, audit: AuditResult | str, by_ml: bool) -> float:
    """The highest log-likelihood, if both engines find it. anova() fits a REML model again."""
    if isinstance(audit, AuditResult) and audit.second_engine and audit.loglik_best is not None:
        if audit.method != "REML" or not by_ml:
            if audit.checks["ok"][0]:
                return audit.loglik_best
        else:
            model, saved = read(key)
            model = replace(model, reml=False)
            fits = fit_both(model, build_design(model), saved=saved)
            if fits.compared["loglik"].check == AGREE:
                return fits.first.loglik
    raise InputError("paper-anova-unchecked")


def _fault_of_nesting(read: Reader, smaller: str | None, larger: str | None) -> str:
    """Empty if one model is a special case of the other, on the same data."""
    if smaller and larger:
        small, large = read(smaller)[0], read(larger)[0]
        theirs, ours = build_design(small), build_design(large)
        if not np.array_equal(theirs.y, ours.y):
            return Message("paper-anova-data")
        nest(replace(large, columns={**small.columns, **large.columns}), ours, small.formula)
    return ""
