"""Ctrl-C at the moments where Python, left to itself, mishandles it."""

import pytest

from support import CASES, spawn

FEW = CASES / "fit" / "few-essays.csv"
PRELUDE = """
import signal, sys, weakref

signal.signal(signal.SIGINT, signal.{disposition})

def press(*_):
    signal.raise_signal(signal.SIGINT)

def in_generated_code():
    exec("press()")

def in_a_callback():
    weakref.ref(referent := set(), press), (referent := None)

def in_an_extension():
    try:
        press()
    except BaseException as error:
        raise ImportError("initialization failed") from error

def in_an_optional_import():
    try:
        in_an_extension()
    except ImportError:
        pass

def while_importing(act):
    class Finder:
        def find_spec(name, *_):
            if name == "pandas":
                act()
    sys.meta_path.insert(0, Finder)

def while_reading(act):
    sys.addaudithook(
        lambda event, args: event == "open" and str(args[0]).endswith("few-essays.csv") and act()
    )
"""


def fit_with(moment, folder, status, disposition="default_int_handler"):
    (folder / "sitecustomize.py").write_text(PRELUDE.format(disposition=disposition) + moment)
    return spawn("fit", FEW, status=status, env={"PYTHONPATH": str(folder)})


@pytest.mark.parametrize(
    "moment",
    [
        "while_importing(in_generated_code)",
        "while_importing(in_a_callback)",
        "while_importing(in_an_extension)",
        "while_importing(in_an_optional_import)",
        "while_reading(in_generated_code)",
    ],
)
def test_ctrl_c_ends_the_command_with_one_word(moment, tmp_path):
    result = fit_with(moment, tmp_path, status=130)
    assert (result.stdout, result.stderr.strip()) == ("", "Interrupted.")


def test_a_background_job_goes_on_ignoring_ctrl_c(tmp_path):
    assert "agree" in fit_with("while_reading(press)", tmp_path, 0, "SIG_IGN").stdout
