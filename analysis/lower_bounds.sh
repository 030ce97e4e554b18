#!/usr/bin/env bash
# Installs the oldest version that pyproject.toml allows of each library, in Python 3.11. Then it
# runs `doctor`, `demo`, `fit`, `audit` and some tests there, with the R that is on the PATH.
#
#     ./run exec bash analysis/lower_bounds.sh FOLDER [PYTEST ARGUMENTS]
#
# It needs micromamba. FOLDER keeps the environment for the next run.
set -euo pipefail
mkdir -p "$1"
work=$(cd "$1" && pwd)
shift
cd "$(dirname "${BASH_SOURCE[0]}")/.."
(($#)) || set -- tests/python/core tests/python/collect/test_providers.py

[[ -d $work/base ]] || micromamba create --yes --quiet --prefix "$work/base" \
  --override-channels --channel conda-forge python=3.11 uv
uv=$work/base/bin/uv
export VIRTUAL_ENV=$work/oldest
"$uv" venv --quiet --clear --python "$work/base/bin/python" "$VIRTUAL_ENV"
"$uv" pip install --resolution lowest-direct --editable ".[app,r]"
"$uv" pip install --quiet hypothesis polars pypinyin pytest

PATH=$VIRTUAL_ENV/bin:$PATH
scores=tests/cases/fit/few-essays.csv
rm -rf "$work/results"
probe-stats doctor
probe-stats fit $scores --human-sd 6 --ordinal --bayes --variance --out "$work/results/fit"
probe-stats audit $scores --formula "score ~ condition + (1 | essay)" --out "$work/results/audit"
probe-stats demo "$work/results/demo"
python -m pytest -q "$@"
