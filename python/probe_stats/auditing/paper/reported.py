"""A paper's printed numbers against the new fits, each at its own rounding."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import pandas as pd

from probe_stats.auditing.paper.printed import Printed
from probe_stats.auditing.result import AuditResult
from probe_stats.core.checks import AGREE, DISAGREE, UNCHECKED, Row, worded_frame
from probe_stats.core.errors import InputError, listed
from probe_stats.core.intervals import t_test
from probe_stats.core.messages import Message
from probe_stats.core.tables import fold

# A printed number may also be that of a fit that went wrong, or come from another method.
STORED, OTHER_METHOD = "stored", "other-method"
_COLUMNS = ["model", "term", "quantity", "printed", "refit", "stored", "check", "reason", "places"]
_SLACK = 1e-4  # of a figure's own scale: lmer's default optimiser leaves this much to chance
_NEAR = 0.1  # in SEs


@dataclass(frozen=True)
class Audited:
    """A model, its other names, and its audit or why it has none."""

    label: str
    aliases: Sequence[str]
    audit: AuditResult | str


def hold(printed: Sequence[Printed], models: Sequence[Audited]) -> pd.DataFrame:
    """A name that is not found costs its own rows only: the audits may have taken an hour."""
    rows = []
    for own in printed:
        row = {**vars(own), "model": own.model or None, "printed": own.text}
        try:
            audit = _audit_of(own.model, models)
            rows.append(row | _held(own, _effect(own.term, audit), audit.check != DISAGREE))
        except InputError as error:
            rows.append(row | {"check": UNCHECKED, "reason": error.message})
    return worded_frame(rows, _COLUMNS)


def checks_of(reported: pd.DataFrame) -> pd.Series:
    """What each printed number means for the verdict of the whole audit."""
    return reported["check"].replace({STORED: DISAGREE, OTHER_METHOD: AGREE})


def _audit_of(name: str, models: Sequence[Audited]) -> AuditResult:
    """The one model of a single audit has no label, and answers to any."""
    found = (
        [own for own in models if own.label in (name, "")]
        or [own for own in models if fold(name) in map(fold, (own.label, *own.aliases))]
        or (models if not name else [])
    )
    if len(found) != 1:
        known = listed((own.label for own in found or models), 30)
        raise InputError("paper-which-model", known=known)
    if isinstance(audit := found[0].audit, str):
        raise InputError("paper-not-audited", model=found[0].label)
    return audit


def _effect(term: str, audit: AuditResult) -> Row:
    rows = {row["term"]: row for row in audit.fixed.to_dict("records")}
    same = [name for name in rows if _factors(name) == _factors(term)]
    if term not in rows and len(same) != 1:
        raise InputError("paper-which-term", known=listed(rows, 30))
    return {str(name): figure for name, figure in rows[term if term in rows else same[0]].items()}


def _factors(term: str) -> set[str]:
    """A paper may write (Intercept) without brackets, and a:b as b × a."""
    return {re.sub(r"[()\[\]`]", "", fold(part)) for part in re.split(r"[:：×*]| x ", term)}


def _held(printed: Printed, effect: Row, is_sound: bool) -> Row:
    """Against lme4's own test at the optimum, since that is what the paper claims to print."""
    name, estimate, se = printed.quantity, effect["estimate"], effect["se_lme4"]
    refit = _figures(estimate, se, effect["df_lme4"])[name]
    own = [effect.get(f"{figure}_stored", float("nan")) for figure in ("estimate", "se", "df")]
    stored = _figures(*own)[name]
    slack = _SLACK * (abs(refit) if name in ("df", "t", "p_value") and refit < inf else se)

    def is_printed(value: float, more: float = slack) -> bool:
        return printed.low - more <= value <= printed.high + more

    row = {"refit": refit, "stored": stored, "reason": ""}
    is_same_fit = is_sound and max(abs(own[0] - estimate), abs(own[1] - se)) <= _NEAR * se
    accepted = [refit, *[stored] * is_same_fit]
    if "se_kr" in effect:
        accepted.append(_figures(estimate, effect["se_kr"], effect["df_kr"])[name])
    if any(map(is_printed, accepted)):
        return row | {"check": AGREE}
    if is_printed(stored, 0):
        return row | {"check": STORED, "reason": Message("paper-is-stored")}
    # A profile or bootstrap interval lies near the z interval and the t interval.
    by_z = _figures(estimate, se, inf)[name]
    reach = abs(by_z - refit) / 2 + _NEAR * se
    if is_printed((by_z + refit) / 2, reach) if name.startswith("ci") else is_printed(by_z):
        return row | {"check": OTHER_METHOD, "reason": Message("paper-other-method")}
    return row | {"check": DISAGREE}


def _figures(estimate: float, se: float, df: float) -> Row:
    return {"estimate": estimate, "t": estimate / se, **t_test(estimate, se, df)}
