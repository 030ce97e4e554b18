"""Other programs, and the script that starts probe-stats on Windows."""

import re
import subprocess
import sys

from probe_stats.core.processes import ProcessTree
from support import ROOT

HELPER = "print('up', flush=True); import time; time.sleep(600)"
PARENT = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {HELPER!r}], stdout=1)"


def test_ending_a_program_ends_a_helper_that_it_left_behind():
    tree = ProcessTree([sys.executable, "-c", PARENT], stdout=subprocess.PIPE)
    assert tree.stdout.readline().strip() == b"up"
    assert tree.wait() == 0
    tree.end()
    assert tree.communicate(timeout=120)[0] == b""  # the helper held the pipe open
    tree.end()


def test_run_cmd_reads_the_same_in_every_code_page_and_has_each_message_in_both_languages():
    script = (ROOT / "run.cmd").read_bytes().decode()
    assert script.count("\n") == script.count("\r\n")  # or cmd loses its labels
    code, messages = script.split("\r\n::", 1)
    assert code.isascii()
    assert set(re.findall(r"(?:goto |call :)(\w+)", code)) == set(re.findall(r"\n:(\w+)", code))
    used = set(re.findall(r"(?:ps_fault=|call :say )(\w+)", code))
    lines = [line.split(" ", 1) for line in messages.split("\r\n::")]
    assert {name for name, text in lines if not text.isascii()} == used
    assert {name for name, text in lines if text.isascii() and " " in text} == used
