"""The paired analysis: both engines at once, compared quantity by quantity."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import COEFFICIENT, Row
from probe_stats.core.intervals import clopper_pearson
from probe_stats.core.messages import Message
from probe_stats.effects.engines import paired_lme4
from probe_stats.effects.engines.holm import holm_tolerance
from probe_stats.effects.engines.paired_lme4 import Keyed
from probe_stats.effects.engines.sign_flip import DRAWS, EXACT, MONTE_CARLO
from probe_stats.effects.fit.design import Contrast, Design, rounding_error

_P_TOLERANCE = checks.DF_TOLERANCE / 4
_VARIANCES = ("var_essay", "var_residual")
ENDS = ("ci_low", "ci_high", "ci90_low", "ci90_high")
_BESIDE = (*COEFFICIENT, *ENDS[2:], *(f"{n}_sd" for n in ("estimate", *ENDS)), "p_permutation")
_DIAGNOSTICS = (
    *("sparse_reach", "share_moved_by_chance", "share_at_ceiling", "share_at_floor"),
    *("baseline_kept", "baseline_lost", "p_loss", "n_clusters", "task_f", "p_task", "skewness"),
    "p_judges",
)
EFFECT_COLUMNS = [
    *("judge", "condition", "n_essays", *COEFFICIENT, "p_value", "p_permutation", "p_holm"),
    *("estimate_sd", "ci_low_sd", "ci_high_sd", "call_sd", "singular", "sparse", "check"),
    *(f"{name}_statsmodels" for name in COEFFICIENT),
    *("p_permutation_python", "permutation", "model", "n_lost", "n_moved"),
    *("share_moved", "share_moved_low", "share_moved_high", "check_detail"),
    *("skewed", "ci_method", "ci90_low", "ci90_high", *_DIAGNOSTICS, "p_skew"),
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

    `human_sd` is a constant unless the design has the scores that it was estimated from. If the
    engines fit a row differently, both try again with more optimisers.
    """
    for thorough in (False, True):
        wait_for_lme4 = paired_lme4.start_effects(design, thorough, contrasts)
        from probe_stats.effects.engines.contrasts import fit_contrasts  # it loads while R works

        python, left_out = fit_contrasts(design, thorough, contrasts)
        found = _compared(design, lme4 := wait_for_lme4(), python)
        if found.check != checks.DISAGREE:
            break
    effects = [_effect(row, human_sd) for row in found.rows]
    for row in effects if contrasts is None else ():
        expected = design.expected(row["judge"], row["condition"]).any(axis=1)
        row["n_lost"] = int(expected.sum()) - row["n_essays"]
    return PairedFit(
        checks.worded_frame(effects, EFFECT_COLUMNS),
        found.checks,
        left_out,
        [f"{', '.join(key)}: {row['said']}" for key, row in lme4.items() if row.get("said")],
        thorough,
        [dict.fromkeys(EFFECT_COLUMNS, math.nan) | row for row in effects],
    )


def _compared(design: Design, *engines: Keyed) -> checks.Comparison:
    r, python = map(paired_lme4.labelled, engines)
    noise, sizes = rounding_error(design.coded["score"]), Counter(row["judge"] for row in r)
    sampled = {row["judge"] for row in (*r, *python) if row.get("permutation") == MONTE_CARLO}

    def tolerances(*pair: Row) -> checks.Tolerances:
        judge = pair[0]["judge"]
        holm = holm_tolerance(max(sizes[judge], 1), judge in sampled, _P_TOLERANCE)
        return {
            **_tolerances(pair[0], pair[1], noise),
            **checks.where_given({"p_holm": holm}, *pair),
        }

    return checks.compare(r, python, ["judge", "condition"], tolerances, beside=_BESIDE)


def _tolerances(r: Row, python: Row, noise: float) -> checks.Tolerances:
    """`noise` is the rounding error of a mean score."""
    allowed: dict[str, float | checks.Rule] = {"n_essays": 0, "n_moved": 0}
    if not any(isinstance(row["error"], str) for row in (r, python)):
        if True in (r["degenerate"], python["degenerate"]):
            rounding = checks.exact(100 * noise)
            allowed |= {"estimate": checks.exact(noise), "se": 0}
            allowed |= dict.fromkeys(ENDS[:2], rounding)
            end = rounding(r["ci_high"], python["ci_high"])
        else:
            allowed |= (interval := checks.coefficient(r["se"], r["df"]))
            end = interval["ci_high"]
        # These rest on the estimate and its interval, so they may move as far as an end may.
        end += 100 * noise
        end_sd = end / (r["ci_high"] - r["ci_low"]) * (r["ci_high_sd"] - r["ci_low_sd"])
        model = checks.coefficient(r["model_se"], r["model_df"])
        further: checks.Tolerances = {
            **dict.fromkeys(ENDS[2:], end),
            **{f"{name}_sd": end_sd for name in ENDS},
            **dict.fromkeys(("p_value", "p_skew"), _P_TOLERANCE),
            **{f"model_{name}": widest for name, widest in model.items()},
            **dict.fromkeys(_DIAGNOSTICS, checks.exact(1e-9 + noise)),
            **dict.fromkeys(_VARIANCES, checks.TOLERANCE * (r["var_essay"] + r["var_residual"])),
            "loglik": checks.loglik,
        }
        allowed |= checks.where_given(further, r, python)
    if r["permutation"] == python["permutation"] == EXACT:
        allowed["p_permutation"] = checks.exact()
    elif "permutation" in python or r["p_permutation"] >= 0:
        allowed["p_permutation"] = checks.monte_carlo(DRAWS)
    return allowed | {"call_sd": checks.exact(noise)}


def _effect(row: Row, human_sd: float | None) -> Row:
    """A compared row with what follows from its figures."""
    if row["check"] == checks.DEGENERATE:
        row["check_detail"] = Message("fit-check-degenerate")
    row["p_permutation_python"] = row["p_permutation_statsmodels"]
    for engine in ("", "_statsmodels"):
        for name in ("estimate", *ENDS):
            if math.isnan(row[f"{name}_sd{engine}"]):  # the SD is stated, not estimated
                row[f"{name}_sd{engine}"] = row[name + engine] / (human_sd or math.nan)
    if row["n_essays"] > 0:
        ends = clopper_pearson(row["n_moved"], row["n_essays"])
        row["share_moved_low"], row["share_moved_high"] = ends
    return row
