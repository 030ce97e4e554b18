"""What an engine reports, in the user's units."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

TermKey = tuple[frozenset[str], tuple[str, ...]]  # the grouping columns, and the effects' names


@dataclass(frozen=True)
class Coefficients:
    terms: tuple[str, ...]
    estimate: np.ndarray
    se: np.ndarray
    df: np.ndarray

    def columns(self) -> dict[str, np.ndarray]:
        half = stdtrit(self.df, 0.975) * self.se
        return {
            "estimate": self.estimate,
            "se": self.se,
            "df": self.df,
            "ci_low": self.estimate - half,
            "ci_high": self.estimate + half,
            "p_value": 2 * stdtr(self.df, -np.abs(self.estimate / self.se)),
        }


@dataclass(frozen=True)
class Covariance:
    """One random term. `rank` is below the number of effects in a singular fit."""

    group: str
    matrix: np.ndarray
    rank: int


@dataclass(frozen=True)
class Fit:
    fixed: Coefficients
    random: dict[TermKey, Covariance]
    residual_variance: float
    loglik: float

    @property
    def singular(self) -> bool:
        return any(term.rank < len(term.matrix) for term in self.random.values())
