"""The paired analysis: both engines at once, compared quantity by quantity."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Check
from probe_stats.core.intervals import clopper_pearson
from probe_stats.core.messages import Message
from probe_stats.effects.engines import paired_lme4
from probe_stats.effects.engines.sign_flip import DRAWS, EXACT
from probe_stats.effects.fit.design import Contrast, Design, rounding_error

Row = dict[str, Any]

_INTERVAL = ("estimate", "se", "df", "ci_low", "ci_high")
_VARIANCES = ("var_essay", "var_residual")
ENDS = ("ci_low", "ci_high", "ci90_low", "ci90_high")
_DIAGNOSTICS = (
    *("sparse_reach", "share_moved_by_chance", "share_at_ceiling", "share_at_floor"),
    *("baseline_kept", "baseline_lost", "p_loss", "n_clusters", "task_f", "p_task", "skewness"),
    "p_judges",
)
EFFECT_COLUMNS = [
    *("judge", "condition", "n_essays", *_INTERVAL, "p_value", "p_permutation", "p_holm"),
    *("estimate_sd", "ci_low_sd", "ci_high_sd", "call_sd", "singular", "sparse", "check"),
    *(f"{name}_statsmodels" for name in _INTERVAL),
    *("p_permutation_python", "permutation", "model", "n_lost", "n_moved"),
    *("share_moved", "share_moved_low", "share_moved_high", "check_detail"),
    *("skewed", "ci_method", "ci90_low", "ci90_high", *_DIAGNOSTICS),
]


@dataclass(frozen=True)
class PairedFit:
    effects: pd.DataFrame
    checks: pd.DataFrame
    left_out: dict[tuple[str, str], str]  # the reason, by judge and condition
    r_warnings: list[str]
    retried: bool
    rows: list[Row]  # the effects, also with every end in SD and from statsmodels


def fit_paired(
    design: Design, human_sd: float | None = None, contrasts: Sequence[Contrast] | None = None
) -> PairedFit:
    """Every effect of the design, or else these contrasts, with their names under `condition`.

    `human_sd` is a constant unless the design has the scores that it was estimated from. A row
    that the engines fit differently gets a second try.
    """
    lme4, python, left_out = _run_engines(design, False, contrasts)
    noise = rounding_error(design.coded["score"])
    compared = {key: _compare(lme4[key], python[key], noise) for key in {**python, **lme4}}
    doubtful = [key for key, found in compared.items() if not all(c.ok for c in found)]
    if doubtful:
        names = [name for _, name in doubtful]
        if contrasts is None:
            again = _run_engines(design.restricted(names), True, None)
        else:
            again = _run_engines(design, True, [own for own in contrasts if own.name in names])
        for key in doubtful:
            for first, second in zip((lme4, python), again[:2], strict=True):
                # Holm's adjustment needs the conditions that the second try left out.
                first[key] = second[key] | {"p_holm": first[key].get("p_holm", math.nan)}
            compared[key] = _compare(lme4[key], python[key], noise)
    effects = [_effect(key, lme4[key], python[key], compared[key], human_sd) for key in compared]
    for row in effects if contrasts is None else ():
        expected = design.expected(row["judge"], row["condition"]).any(axis=1)
        row["n_lost"] = int(expected.sum()) - row.get("n_essays", math.nan)
    quantities = [
        {"judge": judge, "condition": condition, **check.row()}
        for (judge, condition), found in compared.items()
        for check in found
    ]
    return PairedFit(
        checks.worded_frame(effects, EFFECT_COLUMNS),
        pd.DataFrame(quantities, columns=["judge", "condition", *checks.COLUMNS]),
        left_out,
        [f"{', '.join(key)}: {row['said']}" for key, row in lme4.items() if row.get("said")],
        bool(doubtful),
        [dict.fromkeys(EFFECT_COLUMNS, math.nan) | row for row in effects],
    )


def _run_engines(
    design: Design, thorough: bool, contrasts: Sequence[Contrast] | None
) -> tuple[dict[tuple[str, str], Row], dict[tuple[str, str], Row], dict[tuple[str, str], str]]:
    wait_for_lme4 = paired_lme4.start_effects(design, thorough, contrasts)
    from probe_stats.effects.engines.contrasts import fit_contrasts  # these load while R works
    from probe_stats.effects.engines.paired_statsmodels import fit_effects

    if contrasts is None:
        python, left_out = fit_effects(design, thorough)
    else:
        python, left_out = fit_contrasts(design, contrasts, thorough)
    return defaultdict(dict, wait_for_lme4()), defaultdict(dict, python), left_out


def _compare(lme4: Row, python: Row, noise: float) -> list[Check]:
    r, py = (defaultdict(lambda: math.nan, row) for row in (lme4, python))
    found = [Check(name, r[name], py[name], 0) for name in ("n_essays", "n_moved")]
    if not lme4.get("error") and not python.get("error"):
        if lme4.get("degenerate") or python.get("degenerate"):
            found.append(checks.exact_check("estimate", r["estimate"], py["estimate"], noise))
            found.append(Check("se", r["se"], py["se"], 0))
            found += [checks.exact_check(n, r[n], py[n], 100 * noise) for n in ENDS[:2]]
        else:
            found += checks.coefficient_checks(r, py)
        # These rest on the estimate and its interval, so they may move as far as an end may.
        end, width = found[-1].tolerance + 100 * noise, r["ci_high"] - r["ci_low"]
        further = [Check(name, r[name], py[name], end) for name in ENDS[2:]]
        end_sd = end / width * (r["ci_high_sd"] - r["ci_low_sd"])
        further += [Check(f"{n}_sd", r[f"{n}_sd"], py[f"{n}_sd"], end_sd) for n in ENDS]
        further.append(Check("p_value", r["p_value"], py["p_value"], checks.DF_TOLERANCE / 4))
        of_r, of_py = ({name: row[f"model_{name}"] for name in _INTERVAL} for row in (r, py))
        for check in checks.coefficient_checks(of_r, of_py):
            further.append(replace(check, quantity=f"model_{check.quantity}"))
        further += [checks.exact_check(n, r[n], py[n], 1e-9 + noise) for n in _DIAGNOSTICS]
        allowed = checks.TOLERANCE * (r["var_essay"] + r["var_residual"])
        further += [Check(name, r[name], py[name], allowed) for name in _VARIANCES]
        further.append(checks.loglik_check(r["loglik"], py["loglik"]))
        found += [c for c in further if not (math.isnan(c.lme4) and math.isnan(c.statsmodels))]
    p_values = ("p_permutation", r["p_permutation"], py["p_permutation"])
    if r["permutation"] == py["permutation"] == EXACT:
        found.append(checks.exact_check(*p_values))
    elif "permutation" in python or r["p_permutation"] >= 0:
        found.append(checks.monte_carlo_check(*p_values, DRAWS))
    return [*found, checks.exact_check("call_sd", r["call_sd"], py["call_sd"], noise)]


def _status(lme4: Row, python: Row, found: list[Check]) -> tuple[str, str]:
    if gaps := checks.disagreement(found):
        return checks.DISAGREE, gaps
    for engine, row in (("lme4", lme4), ("statsmodels", python)):
        if row.get("error"):
            return checks.UNCHECKED, Message("fit-check-failed", engine=engine, error=row["error"])
    if lme4["degenerate"]:
        return checks.DEGENERATE, Message("fit-check-degenerate")
    return checks.AGREE, ""


def _effect(
    key: tuple[str, str],
    lme4: Row,
    python: Row,
    found: list[Check],
    human_sd: float | None,
) -> Row:
    row = {**lme4, "judge": key[0], "condition": key[1]}
    row["check"], row["check_detail"] = _status(lme4, python, found)
    row["p_permutation_python"] = python.get("p_permutation", math.nan)
    for engine, suffix in ((lme4, ""), (python, "_statsmodels")):
        for name in ("se", "df", "estimate", *ENDS):
            row[name + suffix] = engine.get(name, math.nan)
        for name in ("estimate", *ENDS):
            estimated = engine.get(f"{name}_sd", math.nan)
            stated = row[name + suffix] / (human_sd or math.nan)
            row[f"{name}_sd{suffix}"] = stated if math.isnan(estimated) else estimated
    if lme4:
        n, moved = lme4["n_essays"], lme4["n_moved"]
        row["share_moved_low"], row["share_moved_high"] = clopper_pearson(moved, n)
    return row
