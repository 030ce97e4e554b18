"""The result of an audit: its tables, and how they are shown."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from probe_stats.auditing.clustered import LME4
from probe_stats.auditing.indices import CRITERIA
from probe_stats.auditing.report import Refereed
from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.table import CHECK, P_HOLM, P_VALUE, Column, Footnote, Table, View
from probe_stats.core.output.text import MISSING, is_absent, number, paragraph, term

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEVEL = 0.05
_TEST = ("se", "df", "ci_low", "ci_high", "p_value")
KENWARD_ROGER_COLUMNS = [f"{name}_kr" for name in _TEST]
_SECOND = [f"{name}_statsmodels" for name in checks.COEFFICIENT]
_COMBINED = [*_SECOND, "check", "method", "cluster", *(f"{name}_lme4" for name in _TEST[:-1])]
COLUMNS = {
    "fixed": [
        *("term", "estimate", *_TEST, *_SECOND),
        *("se_clustered", "cluster", "se_parts", "singular", "check"),
        *("df_clustered", "ci_low_clustered", "ci_high_clustered"),
        *("method", *(f"{name}_lme4" for name in _TEST)),
    ],
    "anova": [
        *("term", "num_df", "den_df", "f", "p_value", "f_statsmodels", "den_df_statsmodels"),
        *("check", "method", "cluster", "num_df_lme4", "den_df_lme4", "f_lme4", "p_value_lme4"),
    ],
    "against": [
        *("smaller", "larger", "method", "loglik_smaller", "loglik_larger", "chisq", "df"),
        *("p_value", "chisq_statsmodels", "boundary", "check", "test", "p_value_lme4"),
    ],
    "variances": [
        *("group", "term", "with_term", "variance", "sd", "correlation"),
        *("variance_statsmodels", "correlation_statsmodels", "check"),
    ],
    "indices": ["index", "group", "value", "value_statsmodels", "check"],
    "means": [
        *("factor", "by", "level", "estimate", *_TEST[:-1]),
        *("response", "response_low", "response_high", *_COMBINED),
    ],
    "contrasts": [
        *("factor", "by", "contrast", "estimate", *_TEST, "p_holm"),
        *(*_COMBINED, "p_value_lme4", "p_tukey_lme4"),
    ],
    "checks": checks.COLUMNS,
    "stored_checks": ["quantity", "stored", "recomputed", "gap", "tolerance", "ok"],
    "residuals": ["row", "fitted", "residual"],
}


def frames(**rows: Iterable[Row]) -> dict[str, Any]:
    """Every table of an audit, by its name. Those that are given no rows are empty."""
    return {
        name: pd.DataFrame(list(map(dict, rows.get(name, ()))), columns=columns)
        for name, columns in COLUMNS.items()
    }


def _concluded(p: float, estimate: float) -> int:
    """The sign of an effect that is significant, and else 0."""
    return (p < LEVEL) * (-1 if estimate < 0 else 1)


def _digits(unit: str) -> Callable[[float, Row], str]:
    """To the place of the fourth significant digit of the column `unit`, or else of the value."""

    def shown(value: float, row: Row) -> str:
        size = abs(value if is_absent(row[unit]) else row[unit])
        if size and not 1e-4 <= size < 1e7:
            return f"{value:.3e}"
        return number(value, max(0, 3 - math.floor(math.log10(size))) if size else 0)

    return shown


def _df(df: float, _: Row) -> str:
    return MISSING if math.isinf(df) else number(df, 1)


def _tests(title: str, suffix: str, *more: Column, marks: tuple[Footnote, ...] = ()) -> Table:
    """The tests of the fixed effects whose columns end in `suffix`."""
    figure = _digits("se" + suffix)
    columns = [
        Column("term"),
        Column("estimate", figure, interval="ci_{}" + suffix),
        Column("se" + suffix, figure, marks=marks, label="codebook-label-se", hide="empty"),
        Column("df" + suffix, _df, label="codebook-label-df", hide="empty"),
        Column("p_value" + suffix, "p", label="codebook-label-p_value", hide="empty"),
    ]
    return Table("fixed", [*columns, *more], title=title, area="audit")


def _source(method: str, row: Row) -> str:
    return LME4 if method == LME4 else Message("audit-by", group=row["cluster"])


def _variance_name(row: Row) -> str:
    if is_absent(row["term"]):
        return Message("audit-residual")
    name, other = f"{row['group']}: {row['term']}", row["with_term"]
    return name if is_absent(other) else Message("audit-correlation", term=name, other=other)


def _variance(name: str, suffix: str, label: str | None = None) -> Column:
    """A variance, or in its place a correlation."""

    def value(row: Row) -> float:
        return row[("variance" if is_absent(row["with_term"]) else "correlation") + suffix]

    def shown(figure: float, row: Row) -> str:
        return _digits(name)(figure, row) if is_absent(row["with_term"]) else number(figure, 3)

    return Column(name, shown, value=value, label=label, hide="empty")


_SOURCE = Column("method", _source, hide="empty")
REPORTED = _tests("audit-title-reported", "", _SOURCE)
FIXED = _tests(
    "audit-title-fixed",
    "_lme4",
    Column("estimate_statsmodels", _digits("se_lme4"), label="audit-label-second", hide="empty"),
    CHECK,
    marks=(Footnote("!", lambda row: row["se_parts"]),),
)
EXACT = Table("fixed", [Column("term"), Column("estimate", _digits("se"))], area="audit")
_GRID = [Column("factor"), Column("by", hide="empty")]
_ESTIMATE = REPORTED.only("estimate", "se", "df").columns
MEANS = Table(
    "means",
    [
        *(Column("level"), *_ESTIMATE),
        *(
            Column("response", _digits("response"), interval="response", hide="empty"),
            _SOURCE,
            CHECK,
        ),
    ],
    group=_GRID,
    title="audit-title-means",
    note="audit-note-means",
    area="audit",
)
CONTRASTS = Table(
    "contrasts",
    [Column("contrast"), *_ESTIMATE, P_HOLM, _SOURCE, CHECK],
    group=_GRID,
    title="audit-title-contrasts",
    note="audit-note-contrasts",
    area="audit",
)
AGAINST = Table(
    "against",
    [
        *(Column("test", "audit-test"), P_VALUE, Column("chisq", ".3f"), Column("df", ".0f")),
        *(Column("method", ">", label="audit-label-fit"), Column("p_value_lme4", "p"), CHECK),
    ],
    group=[Column("smaller"), Column("larger")],
    title="audit-title-against",
    area="audit",
)
KENWARD_ROGER = _tests("audit-title-kr", "_kr")
STORED = Table(
    "stored",
    [
        Column("term"),
        *(Column(name, _digits("se_lme4")) for name in ("estimate_stored", "estimate")),
        *(Column(name, _digits("se_lme4")) for name in ("se_stored", "se_lme4")),
        *(Column("p_value_stored", "p"), Column("p_value_lme4", "p")),
    ],
    title="paper-title-stored",
    area="paper",
)
CHANGES = Table(
    "changes",
    [
        *(Column("model", hide="empty"), Column("term"), Column("cause", "paper-cause")),
        *(Column("p_before", "p"), Column("p_value", "p")),
    ],
    title="paper-title-changes",
    area="paper",
)
ANOVA = Table(
    "anova",
    [
        *(Column("term"), Column("f", ".2f"), Column("num_df", ".3g")),
        *(Column("den_df", _df, hide="empty"), Column("p_value", "p"), _SOURCE),
        *(Column("p_value_lme4", "p"), CHECK),
    ],
    title="audit-title-anova",
    area="audit",
)
VARIANCES = Table(
    "variances",
    [
        Column("term", value=_variance_name),
        Column("sd", _digits("sd")),
        _variance("variance", ""),
        _variance("variance_statsmodels", "_statsmodels", "audit-label-second"),
        CHECK,
    ],
    title="audit-title-random",
    area="audit",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AuditResult(Refereed):
    """`check` is the verdict, and `reason` explains any other than "agree".

    In every table, an unsuffixed test is lme4's or a clustered one, as its `method` says.
    Figures that end in `_lme4` are always lme4's, and those in `_statsmodels` are from
    `second_engine`. A saved fit's own end in `_stored`; its optimum, by its own method, has
    `loglik_best`.
    """

    formula: str
    method: str
    family: str = "gaussian"
    link: str = "identity"
    n_rows: int
    n_groups: dict[str, int]
    reason: str
    second_engine: str | None = None
    singular: bool = False
    loglik: float | None = None
    loglik_statsmodels: float | None = None
    loglik_best: float | None = None
    short_of_optimum: float | None = None
    fixed: pd.DataFrame
    anova: pd.DataFrame
    against: pd.DataFrame
    variances: pd.DataFrame
    indices: pd.DataFrame
    means: pd.DataFrame
    contrasts: pd.DataFrame
    stored_checks: pd.DataFrame
    residuals: pd.DataFrame
    random_effects: dict[str, np.ndarray] = field(default_factory=dict)
    r_warnings: tuple[str, ...] = ()

    _not_in_json = ("residuals", "random_effects")

    @property
    def models(self) -> pd.DataFrame:
        """The row that this model has in the audit of many."""
        return pd.DataFrame([self.model_row()])

    def model_row(self) -> Row:
        return {
            "formula": self.formula,
            "check": self.check,
            "reason": self.reason,
            "short_of_optimum": self.short_of_optimum,
            "se_ratio": float((self.fixed["se_clustered"] / self.fixed["se_lme4"]).max()),
            "changes": [row["term"] for row in self.changes()],
        }

    def changes(self) -> Iterator[Row]:
        """The effects and whole terms whose test, as it was fitted, concludes otherwise than ours.

        The `cause` is "fit" if lme4's own test changes at the optimum, and otherwise "clusters".
        """
        whole_terms = self.anova[self.anova["num_df_lme4"] > 1]
        for row in (*self.fixed.to_dict("records"), *whole_terms.to_dict("records")):
            p, estimate = row.get("p_value_stored", row["p_value_lme4"]), row.get("estimate", 1)
            before = _concluded(p, row.get("estimate_stored", estimate))
            if before != _concluded(row["p_value"], estimate):
                cause = "clusters" if before == _concluded(row["p_value_lme4"], estimate) else "fit"
                yield {
                    "term": row["term"],
                    "p_before": p,
                    "p_value": row["p_value"],
                    "cause": cause,
                }

    def plot(self) -> "Figure":
        """Residuals against fitted values, and normal QQ plots."""
        from probe_stats.auditing.figures import diagnostics_figure

        if self.residuals.empty:
            raise InputError("audit-no-residuals")
        return diagnostics_figure(self.residuals, self.random_effects)

    def _figures(self) -> "dict[str, Callable[[], Figure]]":
        return {"diagnostics": self.plot} if len(self.residuals) else {}

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in (*COLUMNS, "reported")}

    def _document(self) -> dict[str, Any]:
        return {"models": self.models, **super()._document()}

    def _opening(self) -> Iterator[View | str]:
        """The verdict, and the figures that it overturns."""
        yield self._verdict()
        yield self._reported_verdict()
        if changed := [*self.changes()]:
            yield CHANGES.of(changed)
        if not self.stored_checks["ok"].all():
            yield STORED.of(self.fixed)

    def _details(self) -> Iterator[View | str]:
        groups = [f"{count:,} {name}" for name, count in self.n_groups.items()]
        is_glmm, engine = self.family != "gaussian", self.second_engine or "Python"
        method = f"{self.family} ({self.link}); " * is_glmm + self.method
        yield paragraph(self.formula, "  ")
        yield Message("audit-outline", method=method, rows=f"{self.n_rows:,}", groups=groups)
        if self.check == checks.DEGENERATE:
            yield EXACT.of(self.fixed)
        elif (self.fixed["method"] != LME4).any():
            yield REPORTED.of(self.fixed, title="audit-title-reported-glmm" if is_glmm else None)
        if self.loglik is not None:
            yield FIXED.of(self.fixed, title="audit-title-glmm" if is_glmm else None, engine=engine)
            if "se_kr" in self.fixed:
                yield KENWARD_ROGER.of(self.fixed)
            if (self.anova["num_df_lme4"] > 1).any():  # else it only repeats the tests above
                yield ANOVA.of(self.anova)
            yield VARIANCES.of(self.variances, engine=engine)
            logliks = {"lme4": number(self.loglik, 6), "other": number(self.loglik_statsmodels, 6)}
            yield Message("audit-loglik", **logliks, engine=engine)
            yield self._indices()
        for table in (MEANS, CONTRASTS, AGAINST):
            if len(rows := getattr(self, table.name)):
                yield table.of(rows, family=self.family)

    def _indices(self) -> str:
        whole = self.indices[self.indices["group"].isna()]
        pairs = zip(whole["index"], whole["value"], strict=True)
        each = (
            Message("audit-index", name=n, value=number(x, 1 if n in CRITERIA else 3))
            for n, x in pairs
        )
        return joined(each, "semicolon")

    def _verdict(self) -> str:
        if self.check != checks.AGREE:
            return Message("audit-check", check=term(self.check), reason=self.reason)
        agreed = Message("audit-agree", n=len(self.checks), stored=len(self.stored_checks))
        return Message("audit-agree-but", agreed=agreed) if self.fixed["se_parts"].any() else agreed
