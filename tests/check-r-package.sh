#!/usr/bin/env bash
# Builds the R package and runs R CMD check, testthat included. Anything but a clean OK fails.
# With an argument, the tarball is left in that folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
keep=${1:+$(mkdir -p "$1" && cd "$1" && pwd)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# R CMD build lists every file before it ignores any, the environment's included.
mkdir -p probestats/tests repository/src/contrib
cp -R "$root"/{DESCRIPTION,NAMESPACE,LICENSE,R,man,vignettes} probestats
cp -R "$root"/tests/testthat* probestats/tests
# The package is installed twice and used briefly, so compiling it costs more than it saves.
[[ -n $keep ]] || echo 'ByteCompile: no' >>probestats/DESCRIPTION
export R_ENABLE_JIT=0 R_NSIZE=3000k R_VSIZE=100M OPENBLAS_NUM_THREADS=1
R CMD build --no-manual probestats >/dev/null

# Debian 12 has no package of marginaleffects, so its one test is skipped there; never in CI.
if [[ -z ${PROBE_STATS_NO_SKIPS:-} ]] && ! Rscript -e 'find.package("marginaleffects")' &>/dev/null; then
  export _R_CHECK_FORCE_SUGGESTS_=false
  accepted='1 NOTE'
fi

# An empty local repository keeps the check from contacting CRAN.
touch repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$work/repository'))" >profile.R
# The build has just run the vignette.
R_PROFILE_USER=$work/profile.R R CMD check --no-manual --no-vignettes probestats_*.tar.gz || true
grep -h '^\[ FAIL' probestats.Rcheck/tests/testthat.Rout* | tail -n 1
echo "R CMD build and check took $SECONDS s."
[[ -z $keep ]] || cp probestats_*.tar.gz "$keep"
grep -qxE "Status: (OK|${accepted:-OK})" probestats.Rcheck/00check.log
