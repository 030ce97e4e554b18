"""A script's likelihood-ratio tests, against the same tests at the optimum of each fit."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from multiprocessing.pool import AsyncResult, ThreadPool

from scipy.special import chdtrc

from probe_stats.auditing.against import nest
from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM, fit_both
from probe_stats.auditing.design import build_design
from probe_stats.auditing.model.saved import Saved
from probe_stats.auditing.model.variables import Model
from probe_stats.auditing.paper.workers import awaited
from probe_stats.auditing.result import LEVEL, AuditResult
from probe_stats.auditing.stored import GLMM_LOGLIK_TOLERANCE
from probe_stats.core.checks import AGREE, DISAGREE, UNCHECKED, Row, compare
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message

Reader = Callable[[str], tuple[Model, Saved]]


def compare_models(
    tests: list[Row], read: Reader, audits: Mapping[str, AuditResult | str], pool: ThreadPool
) -> Iterator[Row]:
    """A row for each test. A plain regression has no key, and no optimum to miss."""

    @cache
    def best(key: str, by_reml: bool) -> AsyncResult[float]:
        return pool.apply_async(_best, (read, key, audits[key], by_reml))

    started = []
    for test in tests:
        keys = [model["key"] for model in test["models"]]
        optima = {key: best(key, test["reml"]) for key in keys if key}
        started.append((test, optima, pool.apply_async(_check_nesting, (read, *keys))))
    for test, optima, nesting in started:
        found = [awaited(optima[m["key"]]) if m["key"] else m["loglik"] for m in test["models"]]
        p = chdtrc(test["df"], test["chisq_stored"])
        if why := next((own for own in (*found, awaited(nesting)) if isinstance(own, str)), ""):
            yield test | {"p_value_stored": p, "check": UNCHECKED, "reason": why, "changes": False}
        else:
            is_glmm = any(getattr(audits[key], "family", "") != "gaussian" for key in optima)
            chisq = max(2 * (float(found[1]) - float(found[0])), 0)
            yield test | {"p_value_stored": p} | _held(test, p, chisq, is_glmm)


def _held(test: Row, p_stored: float, chisq: float, is_glmm: bool) -> Row:
    widest = 4 * (GLMM_LOGLIK_TOLERANCE if is_glmm else SHORT_OF_OPTIMUM)
    check = compare(
        [{"chisq": test["chisq_stored"]}], [{"chisq": chisq}], [], {"chisq": widest}
    ).check
    reason = Message("paper-anova-reml") if check == DISAGREE and test["misuses_reml"] else ""
    changes = bool((p_stored < LEVEL) != ((p := chdtrc(test["df"], chisq)) < LEVEL))
    return {"chisq": chisq, "p_value": p, "check": check, "reason": reason, "changes": changes}


def _best(read: Reader, key: str, audit: AuditResult | str, by_reml: bool) -> float:
    """The highest log-likelihood, if both engines find it. Most tests fit a REML model again."""
    if isinstance(audit, AuditResult) and audit.second_engine and audit.loglik_best is not None:
        if audit.method != "REML" or by_reml:
            if audit.checks["ok"][0]:
                return audit.loglik_best
        else:
            model, saved = read(key)
            model = replace(model, reml=False)
            fits = fit_both(model, build_design(model), saved=saved)
            if fits.compared["loglik"].check == AGREE:
                return fits.first.loglik
    raise InputError("paper-anova-unchecked")


def _check_nesting(read: Reader, smaller: str | None, larger: str | None) -> None:
    """One model must be a special case of the other, on the same data."""
    if smaller and larger:
        model = read(larger)[0]
        nest(model, build_design(model), read(smaller)[0])
