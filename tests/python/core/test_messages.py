import copy
import dataclasses
import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, ValidationError

from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, Stored, current_language, from_stored, joined, words
from probe_stats.core.messages.wrapping import display_width, fill
from support.messages import said

NESTED = Message("cli-note", note=listed("abc", 2))
ENGLISH, CHINESE = 'Note: "a", "b" and 1 more', '提示："a"、"b"，以及另外 1 个'


@dataclasses.dataclass
class Result:
    notes: list[str]


class Record(BaseModel):
    why: Stored = ""


def test_a_message_is_its_english_text_whatever_the_language(monkeypatch):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "zh")
    message = Message("cli-note", note=listed("abc", 2))
    assert json.loads(json.dumps(message)) == ENGLISH
    assert words(message) == CHINESE
    assert words("A plain sentence.") == "A plain sentence."


@pytest.mark.parametrize(
    "carry",
    [
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda message: pickle.loads(pickle.dumps(InputError(message))).message,
        copy.deepcopy,
        lambda message: dataclasses.asdict(Result([message]))["notes"][0],
        lambda message: Record.model_validate_json(Record(why=message).model_dump_json()).why,
        lambda message: pd.Series([message], dtype=object).to_frame("a").to_dict("records")[0]["a"],
    ],
)
def test_a_message_keeps_its_code_when_carried(carry):
    assert words(carry(NESTED), "zh") == CHINESE


def test_a_record_holds_the_code_and_a_stored_sentence_still_opens():
    stored = Record(why=Message("cli-note", note="x")).model_dump()
    assert stored == {"why": {"code": "cli-note", "values": {"note": "x"}}}
    assert words(Record(why="An old sentence.").why, "zh") == "An old sentence."
    assert "cli-from-the-future" in from_stored({"code": "cli-from-the-future", "values": {}})
    with pytest.raises(ValidationError):
        Record(why=3)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("value", "shown"),
    [(20260101, "20260101"), (np.int64(-1234), "-1234"), (1234.56789, "1234.56789"), (6.0, "6")],
)
def test_numbers_are_neither_grouped_nor_rounded(language, value, shown):
    assert words(Message("cli-note", note=value), language).endswith(shown)


@given(st.text() | st.sampled_from(["{ $note }", "{0} %s", "long " * 1000, "cli-help"]))
def test_a_users_text_is_only_ever_a_value(text):
    assert Message("cli-note", note=text) == f"Note: {text}"


def test_sentences_are_joined_in_each_languages_way():
    both = joined([Message("cli-interrupted"), "", Message("cli-interrupted")], "space")
    assert (both, words(both, "zh")) == ("Interrupted. Interrupted.", "已中断。已中断。")


def test_an_error_takes_a_code_or_a_plain_sentence():
    coded, plain = InputError("cli-note", note=1), InputError("well-meant")
    assert (coded.code, str(coded)) == ("cli-note", "Note: 1")
    assert InputError("cli-interrupted").code == "cli-interrupted"
    assert (plain.code, str(plain), str(InputError())) == (None, "well-meant", "")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LC_ALL": "zh_CN.UTF-8", "PROBE_STATS_LANGUAGE": "en"}, "en"),
        ({"LC_ALL": "de_DE", "PROBE_STATS_LANGUAGE": "ZH-cn"}, "zh"),
        ({"LC_MESSAGES": "zh_TW", "PROBE_STATS_LANGUAGE": ""}, "zh"),
    ],
)
def test_the_language_is_the_setting_or_else_the_locale(monkeypatch, settings, expected):
    monkeypatch.setattr(os, "environ", settings)
    assert current_language() == expected


@given(st.lists(st.sampled_from(["作文，", "评审", "（分）", " --human-sd ", "分。"]), min_size=1))
def test_filled_chinese_fits_loses_nothing_and_starts_no_line_with_a_stop(pieces):
    text = "".join(pieces * 5)
    lines = fill(text, 20).split("\n")
    assert max(map(display_width, lines)) <= 20
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert not [line for line in lines if line[0] in "，。）" or line[-1] == "（"]


def run(*arguments, flags=()):
    command = [sys.executable, *flags, "-m", "probe_stats", *arguments]
    settings = {**os.environ, "PROBE_STATS_LANGUAGE": "zh", "COLUMNS": "60"}
    return subprocess.run(command, env=settings, capture_output=True, encoding="utf-8")


def test_help_comes_in_chinese_fits_the_terminal_and_does_not_load_fluents_runtime():
    done = run("--help", flags=["-X", "importtime"])
    assert done.stdout.startswith("用法")
    assert "显示本帮助" in done.stdout  # click's own words, which have no code
    assert said("cli-command-corpus", done.stdout, "zh")
    assert max(map(display_width, done.stdout.splitlines())) <= 60
    assert "click" in done.stderr and "fluent.runtime" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["nothing"], "没有 'nothing' 这个命令"),
        (["init"], "缺少参数"),
        (["init", "x", "--language", "fr"], "取值无效：'fr' 不在可选的值"),
    ],
)
def test_clicks_own_errors_come_in_chinese(arguments, expected):
    assert expected in run(*arguments).stderr
