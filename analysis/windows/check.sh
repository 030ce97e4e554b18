#!/usr/bin/env bash
# Runs tests with conda-forge's Windows Python under Wine, as a Chinese Windows (code page 936).
#
#     ./run exec bash analysis/windows/check.sh FOLDER [PYTEST ARGUMENTS]
#     ./run exec bash analysis/windows/check.sh FOLDER run.cmd
#
# The first form tries the package and its R bridge; the second, setup and `run.cmd add`.
# It needs micromamba, and Debian's wine64, locales and binutils. FOLDER keeps what is built; its
# path must be plain ASCII. R is this system's own, reached through r_relay.py.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
mkdir -p "$1"
work=$(cd "$1" && pwd)
shift
cd "$here/../.."

export WINEPREFIX=$work/wine WINEDEBUG=-all WINDOWS_WORK=$work WINDOWS_PORT_FILE=port-$$
# Wine 8's own C runtime is too old for NumPy and micromamba, and its WMI stops Python.
export WINEDLLOVERRIDES="mshtml,wbemprox,winedbg.exe=;ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b"
wine=(env LOCPATH="$work" LC_ALL=zh_CN.UTF-8 /usr/lib/wine/wine64)
system=$WINEPREFIX/drive_c/windows/system32

build() {
  localedef --inputfile zh_CN --charmap UTF-8 "$work/zh_CN.UTF-8"
  "${wine[@]}" winecfg -v win10
  # Libraries written in Rust ask this DLL for random bytes, and Wine 8 lacks it.
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
  ld -m i386pep --shared -e 0 -o "$system/bcryptprimitives.dll" "$work/random.def"
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --platform win-64 --prefix "$work/python" \
    --channel conda-forge python=3.12 micromamba=2.3.3 powershell
  rm -rf "$work/python/lib" # laid out for Linux, and Windows would take it for Lib
  cp "$work/python/powershell/pwsh.exe" "$work/python/powershell/powershell.exe"
  cp --remove-destination "$work"/python/{ucrtbase,msvcp140,vcruntime140,vcruntime140_1}.dll "$system"
  python -c '
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"]["app"], sep="\n")' >"$work/wanted.txt"
  # cffconvert needs docopt, which has no wheel.
  python -m pip wheel --quiet --no-deps --wheel-dir "$work/wheels" docopt
  # pip reads markers for this system, so the last three are named here.
  python -m pip install --quiet --no-compile --target "$work/python/Lib/site-packages" \
    --platform win_amd64 --python-version 3.12 --only-binary :all: --find-links "$work/wheels" \
    --requirement "$work/wanted.txt" \
    cffconvert hypothesis playwright polars pypinyin pytest colorama pywin32-ctypes tzdata
  echo 'import _winapi; vars(_winapi).pop("CopyFile2", 0) # Wine 8 lacks it' >"$work/python/Lib/site-packages/wine.pth"
  touch "$work/built"
}
[[ -f $work/built ]] || build

if [[ ${1:-} == run.cmd ]]; then
  exec python -m pytest "$here/test_run_cmd.py" "${@:2}"
fi

(($#)) || set -- "$here/test_windows.py" tests/python/app/test_{guards,long_steps,settings}.py \
  tests/python/core/test_{field_tables,processes,tables,workbooks}.py tests/python/{collect,study,whole_study}
python "$here/r_relay.py" serve "$work" &
trap 'kill $!; rm -f "$work/$WINDOWS_PORT_FILE"' EXIT
printf '@"Z:%s" "Z:%s" connect "%s" %%*\r\n' "$work/python/python.exe" "$here/r_relay.py" "$work" |
  tee "$work/R.bat" >"$work/Rscript.bat"
mkdir -p "$work/我的 研究"
# Wine gives Python no standard streams unless they are pipes.
: | env -u R_LIBS_USER -u PYTHONDONTWRITEBYTECODE PYTHONPATH="Z:$PWD/python" PROBE_STATS_R="Z:$work/R.bat" \
  PYTEST_DEBUG_TEMPROOT="Z:$work/我的 研究" PROBE_STATS_CORPORA="${PROBE_STATS_CORPORA:+Z:$PROBE_STATS_CORPORA}" \
  "${wine[@]}" "$work/python/python.exe" -m pytest -p no:cacheprovider "${@#"$PWD"/}" 2>&1 |
  while IFS= read -r line; do iconv -c -f gb18030 -t utf-8 <<<"$line"; done
