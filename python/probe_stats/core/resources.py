"""Where the R code, the prompts and the data lie: inside a wheel, or at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

R_SOURCE = _ROOT / "R"
PROMPTS = _ROOT / "prompts"
DATA = _ROOT / "data"
