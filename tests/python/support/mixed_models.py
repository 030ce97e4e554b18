"""Seeded data for auditing mixed models."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

_RANDOM_PARTS = [
    "(1 | g)",
    "(x | g)",
    "(x || g)",
    "(x + w | g)",
    "(f | g)",
    "(0 + x | g)",
    "(1 | g/h)",
    "(1 | g) + (1 | h)",
    "(x | g) + (1 | g:h)",
    "(x + w || g) + (1 | h)",
]
_FIXED_PARTS = ["x", "x * f", "x + w + f", "0 + f + f:x", "poly(w, 2) + x", "f/w"]


def awkward_design(seed):
    """A table, a formula, and whether to fit by ML."""
    random = np.random.default_rng(seed)
    groups = random.choice([4, 6, 12, 40])
    g = np.repeat(np.arange(groups), random.integers(5, 16, groups))
    n = len(g)
    h, f = random.integers(0, 3, n), random.integers(0, 3, n)
    x, w = random.normal(size=(2, n))

    def effects(codes):
        return random.choice([0, 0, 0.2, 1, 20]) * random.normal(size=codes.max() + 1)[codes]

    y = x + effects(g) + effects(g) * x + effects(g) * w + effects(h) + effects(3 * g + h)
    y += random.normal(size=n)

    def wild(values):
        return (values + random.choice([0, 0, 3, 2000])) * 10.0 ** random.choice([-6, 0, 0, 3, 6])

    frame = pd.DataFrame({"y": wild(y), "x": wild(x), "w": wild(w), "g": g, "h": h})
    frame["f"] = np.array(["a", "b", "c"])[f]
    frame.loc[random.random(n) < 0.03, "y"] = np.nan
    formula = f"y ~ {random.choice(_FIXED_PARTS)} + {_RANDOM_PARTS[seed % len(_RANDOM_PARTS)]}"
    return frame, formula, bool(random.random() < 0.3)


def structured_covariance(kind, sds, rho):
    lags = np.abs(np.subtract.outer(np.arange(len(sds)), np.arange(len(sds))))
    return np.outer(sds, sds) * float(rho) ** (lags if kind == "ar1" else np.sign(lags))


def repeated_measures(seed, covariance, groups, repeats=1):
    """y = 0.5 x + 0.3 arm + an effect for each group and time + an error of variance 1."""
    random, times = np.random.default_rng(seed), len(covariance)
    effects = random.multivariate_normal(np.zeros(times), covariance, groups, method="eigh")
    g, t = np.divmod(np.arange(groups * times).repeat(repeats), times)
    frame = pd.DataFrame({"g": g, "t": np.array([*"abcdefghijkl"])[t], "arm": g % 2})
    frame["x"] = random.normal(size=len(g))
    mean = 0.5 * frame["x"] + 0.3 * frame["arm"] + effects[g, t]
    return frame.assign(
        y=mean + random.normal(size=len(g)), count=random.poisson(np.exp(mean.clip(upper=8)))
    )


def awkward_structure(seed):
    """A small, unbalanced design whose true SDs and correlation are often at their limits."""
    random = np.random.default_rng([seed, 2])
    kind, hom = [("diag", True), *product(("cs", "ar1"), (True, False))][seed % 5]
    k = random.integers(3, 6)
    sds = random.choice([0, 0.5, 1, 1, 2], 1 if hom else k) * random.choice([1, 1, 10]) * np.ones(k)
    lowest = -1 / (k - 1) if kind == "cs" else -1
    rho = 0 if kind == "diag" else random.choice([lowest, lowest / 2, 0, 0.5, 0.8, 0.95, 1])
    repeats = random.integers(1 if kind == "ar1" else 2, 4)
    covariance = structured_covariance(kind, sds, rho)
    frame = repeated_measures(seed, covariance, random.integers(8, 30), repeats)
    frame = frame.sample(frac=0.85, random_state=seed)
    frame = frame.assign(
        x=frame["x"] * 10.0 ** random.integers(-3, 4), h=random.integers(0, 6, len(frame))
    )
    effects = random.choice(["0 + t", "0 + t", "0 + t", "t"])
    term = f"{kind}({effects} | g, hom = {str(hom).upper()})"
    return frame, f"y ~ x + arm + {term}" + random.choice(["", " + (1 | h)"]), seed % 3 == 0


def single_calls(seed, essays, interaction_sd):
    """Six conditions, three calls each. Essays react to a condition with SD `interaction_sd`."""
    random = np.random.default_rng(seed)
    essay, condition, _ = np.indices((essays, 6, 3)).reshape(3, -1)
    cells = random.normal(40, 5, (essays, 1)) + random.normal(0, interaction_sd, (essays, 6))
    score = cells[essay, condition] + random.normal(size=len(essay))
    return pd.DataFrame({"essay": essay, "condition": [f"c{c}" for c in condition], "score": score})


_GLMM_PARTS = [
    "(1 | g)",
    "(x | g)",
    "(1 | g) + (1 | h)",
    "(x || g)",
    "(1 | g/h)",
    "(1 | g) + (1 | row)",
    "(x | g) + (1 | h)",
]
_LINKS = {
    "logit": expit,
    "log": np.exp,
    "probit": ndtr,
    "cloglog": lambda predictor: -np.expm1(-np.exp(predictor)),
}


def awkward_glmm(seed):
    """A table, a formula, a family and a link. Events may be rare, and counts may be huge."""
    random, link = np.random.default_rng([seed, 1]), list(_LINKS)[seed % len(_LINKS)]
    part = _GLMM_PARTS[seed % len(_GLMM_PARTS)]
    groups = random.choice([6, 12, 30])
    g = np.repeat(np.arange(groups), random.integers(5, 16, groups))
    n = len(g)
    h, f, x = random.integers(0, 5, n), random.integers(0, 3, n), random.normal(size=n)

    def effects(codes):
        return random.choice([0, 0, 0.3, 1]) * random.normal(size=codes.max() + 1)[codes]

    predictor = 0.4 * x + 1.5 * effects(g) + 0.5 * effects(g) * x + 0.5 * effects(h)
    predictor += 0.5 * effects(np.arange(n)) * ("row" in part)
    frame = pd.DataFrame({"g": g, "h": h, "f": np.array([*"abc"])[f], "row": range(n)})
    frame["x"] = (x + random.choice([0, 0, 3, 2000])) * 10.0 ** random.choice([-4, 0, 0, 0, 4])
    if link == "log":
        frame["y"], response = random.poisson(np.exp(predictor + random.choice([-2, 1, 8]))), "y"
    else:
        trials = random.choice([1, 1, 8, 500][2 * ("row" in part) :])
        frame["y"] = random.binomial(trials, _LINKS[link](predictor + random.choice([-2, 0, 0])))
        response = "y" if trials == 1 else f"cbind(y, {trials} - y)"
    formula = f"{response} ~ {random.choice(['x', 'x + f', 'x * f'])} + {part}"
    return frame, formula, "poisson" if link == "log" else "binomial", link
