"""What tests in several folders share."""

import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from probe_stats.cli import cli

ROOT = Path(__file__).resolve().parents[3]
CASES = ROOT / "tests" / "cases"
COMMAND = [sys.executable, "-m", "probe_stats"]


def invoke(*arguments, status=0, env=None):
    """Run a command in this process, which reuses the loaded libraries and the R worker."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def spawn(*arguments, status=0, env=None, cwd=None):
    """Run a command as a process of its own, as a user does."""
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert result.returncode == status, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result
