#!/usr/bin/env bash
# Installs the last commit in every supported way, and fits a table with each, outside the checkout.
#
#     bash analysis/install_check.sh [conda] [apt]
#
# Each route builds ./run's environment in a clone whose path has a space and Chinese; then, beside
# that route's Python and R, installs the wheel and the git URL with and without [r], and the R
# tarball. Every fit runs under LC_ALL=C. Started as root, the fits run as the user `nobody`.
# The apt route installs Debian's R packages on this system.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
(($#)) || set -- conda apt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PROBE_STATS_ENV PROBE_STATS_R PROBE_STATS_BRIDGE R_HOME R_LIBS R_LIBS_USER

clone="$work/我的 代码"
folder="$work/我的 研究"
git clone --quiet "$root" "$clone"
git clone --quiet --bare "$root" "$work/probe-stats.git"
mkdir -m 777 "$folder"
chmod 755 "$work"
sed 's/original/原文/; s/expand/扩写/' "$root/tests/cases/fit/few-essays.csv" >"$folder/分数 表.csv"
cd "$folder"

as_user() {
  local drop=()
  ((EUID != 0)) || drop=(setpriv --reuid nobody --regid nogroup --clear-groups)
  "${drop[@]}" env HOME="$folder" MPLCONFIGDIR="$folder" LC_ALL=C "$@"
}

# fits NAME BRIDGE COMMAND: the known answer, through that bridge, and again from replicate.R.
fits() {
  rm -rf "结果 1"
  as_user "$3" fit "分数 表.csv" --out "结果 1" --format json >"$work/fit.json"
  as_user "$rscript" "结果 1/replicate.R" >/dev/null
  "$python" - "$1" "$2" "$work/fit.json" "结果 1/replicate_effects.csv" <<'PYTHON'
import csv, json, sys

name, bridge, result, replicated = sys.argv[1:]
result = json.load(open(result, encoding="utf-8"))
[effect], ran = result["effects"], result["provenance"]
[again] = csv.DictReader(open(replicated, encoding="utf-8"))
assert (effect["check"], ran["bridge"]) == ("agree", bridge), (effect, ran)
for row in (effect, again):
    assert (row["condition"], round(float(row["se"]), 6)) == ("扩写", 0.670820), row
versions = [f"{key} {ran[key]}" for key in ("python", "R", "lme4", "statsmodels", "rpy2") if key in ran]
print(f"ok  {name:<22} {bridge:<8}", ", ".join(versions))
PYTHON
}

for route; do
  export XDG_CACHE_HOME=$work/$route
  [[ $route != apt ]] || PATH=/usr/bin:$PATH  # Debian's own Python, which every user can run
  python=$(PROBE_STATS_SETUP=$route "$clone/run" exec which python)
  rscript=$("$clone/run" exec which Rscript)
  fits "$route: ./run" rpy2 "$clone/run"
  "$python" -c 'import importlib.util as i; assert not i.find_spec("pytest"), "a user has no test tools"'

  pip=("$work/$route/我的 venv/bin/python" -m pip --quiet)
  "$python" -m venv "$work/$route/我的 venv"
  "${pip[@]}" wheel --no-deps --wheel-dir "$work/$route" "$clone"
  wheel=$(echo "$work/$route"/*.whl)
  (
    PATH=$(dirname "$rscript"):$PATH
    for extra in "" "[r]"; do
      for source in "wheel file://$wheel" "git git+file://localhost$work/probe-stats.git"; do
        "${pip[@]}" install "probe-stats$extra @ ${source#* }"
        bridge=${extra:+rpy2}
        fits "$route: ${source%% *}$extra" "${bridge:-Rscript}" "$work/$route/我的 venv/bin/probe-stats"
        "${pip[@]}" uninstall --yes probe-stats
      done
    done
  )

  "$clone/run" dev bash "$clone/tests/check-r-package.sh" "$work/$route" >&2
  mkdir -m 777 "$work/$route/library"
  as_user "${rscript%script}" CMD INSTALL --library="$work/$route/library" \
    "$work/$route"/probestats_*.tar.gz >&2
  as_user R_LIBS="$work/$route/library" "$rscript" -e '
    scores <- read.csv(Sys.glob("*.csv"))
    effect <- probestats::tidy(probestats::fit_effects(scores, baseline = scores$condition[[1]]))
    stopifnot(round(effect$se, 6) == 0.670820)'
  echo "ok  $route: R tarball, and R CMD check"
done
