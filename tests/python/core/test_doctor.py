"""What `doctor` and the other commands say of an installation that lacks something."""

import sys
from types import SimpleNamespace

import pytest

from probe_stats.core import doctor
from probe_stats.core.r.install import install_command
from support import CASES, ROOT, spawn
from support.messages import said

FEW = CASES / "fit" / "few-essays.csv"


def hiding(package, folder):
    """The variables under which R does not find the package."""
    (folder / "hide.R").write_text(
        f"""assign("system.file", envir = globalenv(), function(..., package) {{
          if (package == "{package}") "" else base::system.file(..., package = package)
        }})
        assign("requireNamespace", envir = globalenv(), function(package, ...) {{
          package != "{package}" && base::requireNamespace(package, ...)
        }})
        """
    )
    return {"R_PROFILE": str(folder / "hide.R")}


def test_without_r_fit_and_doctor_say_what_to_do():
    no_r = {"PROBE_STATS_R": "/nowhere/R"}
    assert said("r-bad-setting", spawn("fit", FEW, status=2, env=no_r).stderr)
    assert said("r-bad-setting", spawn("doctor", status=2, env=no_r).stdout)


def test_a_missing_r_package_is_named_with_its_install_command(tmp_path):
    result = spawn("doctor", status=2, env=hiding("lmerTest", tmp_path))
    assert "lmerTest broken missing" in " ".join(result.stdout.split())
    assert "lmertest" in result.stdout.split("missing")[1].lower()


def test_an_r_that_cannot_read_a_call_names_jsonlite(tmp_path):
    result = spawn("fit", FEW, status=2, env=hiding("jsonlite", tmp_path))
    assert said("r-lacks-package", result.stderr, names="jsonlite")


@pytest.mark.parametrize(
    ("r", "lme4", "rpy2", "status"),
    [("4.2.2", "1.1-31", "==3.5.17", "optional"), ("4.6.0", "2.0-10", ">=3.6.7", "ok")],
)
def test_doctor_advises_by_the_versions_that_it_finds(monkeypatch, r, lme4, rpy2, status):
    def versions(packages):
        return dict.fromkeys(packages, "1.0") | {"R": r, "lme4": lme4}

    session = SimpleNamespace(r=ROOT, bridge="Rscript", rpy2_fault="", versions=versions)
    monkeypatch.setattr(doctor, "r_session", lambda: session)
    findings = {finding.part: finding for finding in doctor.diagnose(lambda: "a gap")}
    assert rpy2 in findings["bridge"].remedy
    assert findings["lme4"].status == status
    assert (findings["trial fit"].status, findings["trial fit"].found) == ("broken", "a gap")


def test_an_rpy2_that_cannot_load_r_gives_way_to_rscript(tmp_path):
    (tmp_path / "rpy2.py").write_text("raise ImportError('undefined symbol: R_getVar')")
    report = spawn("doctor", env={"PYTHONPATH": str(tmp_path)}).stdout
    assert said("r-rpy2-fails", report, why="ImportError: undefined symbol: R_getVar")
    assert said("doctor-agree", report)


def test_under_run_cmd_a_package_is_added_by_run_cmd(tmp_path, monkeypatch):
    script = (ROOT / "run.cmd").read_text("utf-8")
    installer = script.split('set "PROBE_STATS_INSTALLER=')[1].split('"')[0]
    monkeypatch.setenv("PROBE_STATS_INSTALLER", installer)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "own"))
    for name in ("own", "other"):
        (tmp_path / name / "conda-meta").mkdir(parents=True)
    assert install_command(tmp_path / "own/R", ["ordinal"]) == r".\run.cmd add r-ordinal"
    assert str(tmp_path / "other") in install_command(tmp_path / "other/R", ["ordinal"])
