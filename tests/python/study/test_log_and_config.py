import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.log import Log
from probe_stats.core.errors import InputError
from probe_stats.study.folder.config import load_config, parse_config
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.study_folder import StudyFolder
from support.messages import refused

MINIMAL = """\
format = 2
scale = { min = 0, max = 60 }
[conditions]
expand = { kind = "length", ratio = 1.3 }
[judges.a]
provider = "simulated"
"""


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return Log(tmp_path_factory.mktemp("log") / "deviations.jsonl", Deviation)


def refill(log, reasons):
    log.path.unlink(missing_ok=True)
    log.append(*(Deviation(kind="amendment", reason=reason) for reason in reasons))
    return log.path.read_bytes()


@given(st.lists(st.text(), min_size=1, max_size=4), st.data())
def test_a_file_cut_at_any_byte_keeps_every_whole_record_and_takes_more(log, reasons, data):
    whole = refill(log, reasons)
    cut = data.draw(st.integers(0, len(whole)))
    log.path.write_bytes(whole[:cut])
    survivors = reasons[: whole[: cut + 1].count(b"\n")]
    assert [record.reason for record in log] == survivors
    log.append(Deviation(kind="amendment", reason="next"))
    assert [record.reason for record in log] == [*survivors, "next"]


@given(st.binary(max_size=40).filter(lambda noise: noise.replace(codecs.BOM_UTF8, b"").strip()))
def test_damage_between_records_is_named_never_skipped(log, noise):
    line = refill(log, ["first"])
    log.path.write_bytes(line + noise + b"\n" + line)
    with refused("file-bad-record", name="deviations.jsonl"):
        list(log)


@pytest.mark.parametrize(
    ("old", "new", "key", "code"),
    [
        ("format = 2", 'format = 2\nlanguage = "fr"', "language", "rule-literal_error"),
        ("provider", "provder", "judges.a.provider", "required"),
        ("[judges.a]", "[judges.a]\nnose = 1", "judges.a.nose", "unknown-key"),
        ("ratio", "factor", "conditions.expand.factor", "unknown-key"),
        (", ratio = 1.3", "", "conditions.expand.ratio", "required"),
        ("ratio = 1.3", "ratio = 1.05", "conditions.expand.ratio", "ratio"),
        ("format = 2", "format = 2\nsead = 2", "sead", "unknown-key"),
        ("max = 60", "max = 0", "scale", "scale-order"),
        ("min = 0,", "min = 0，", "line 2", "wide-mark"),
        ("min = 0", "min =\xa00", "line 2", "wide-space"),
        ("format = 2", 'format = "2"', "format", "no-quotes"),
        ("ratio = 1.3", "ratio = 130", "conditions.expand.ratio", "rule-less_than_equal"),
        ('"length"', '"longer"', "conditions.expand.kind", "one-of"),
        ("expand", "Original", "conditions", "name-taken"),
        ("format = 2", "format = 3", "format", "newer"),
        ("format = 2", "", "format", "required"),
    ],
)
def test_a_mistake_in_study_toml_is_reported_by_key(old, new, key, code):
    with refused(f"config-{code}") as caught:
        parse_config(MINIMAL.replace(old, new))
    assert key in str(caught.value)


@pytest.mark.parametrize("damage", [(b'"first"', b"first"), (b"\n", b"\r")])
def test_a_last_line_spoilt_by_hand_is_named_and_never_cut_off(log, damage):
    spoilt = refill(log, ["zeroth", "first"]).replace(*damage).rstrip()
    log.path.write_bytes(spoilt)
    with refused("file-bad-record"):
        list(log)
    log.append(Deviation(kind="amendment", reason="next"))
    assert log.path.read_bytes().startswith(spoilt)


@pytest.mark.parametrize("kept", [0, 9, -1])
def test_the_zeros_that_a_power_cut_leaves_are_dropped(log, kept):
    line = refill(log, ["first"])
    log.path.write_bytes(line + line[:kept] + bytes(100))
    assert len(list(log)) == 1
    log.append(Deviation(kind="amendment", reason="next"))
    assert [record.reason for record in log] == ["first", "next"]


def test_a_record_with_every_kind_of_value_may_be_cut_at_every_byte(log):
    values = {"n": [-1.5e-9, 12, True, False, None], "nested": {"text": '坚持𠮷\x01"\\'}}
    line = refill(log, ["first"])
    last = Deviation(kind="amendment", reason="last", **values).model_dump_json().encode()
    for cut in range(len(last)):
        log.path.write_bytes(line + last[:cut])
        assert [record.reason for record in log] == ["first"]


@given(st.data())
def test_one_wrong_byte_gives_a_named_error_or_spoils_one_record_at_most(log, data):
    reasons = ["一", "two", "三"]
    whole = bytearray(refill(log, reasons))
    whole[data.draw(st.integers(0, len(whole) - 1))] = data.draw(st.integers(0, 255))
    log.path.write_bytes(whole)
    try:
        read = [record.reason for record in log]
    except InputError as error:
        assert error.code == "file-bad-record"
    else:
        assert sum(a == b for a, b in zip(read, reasons, strict=False)) >= 2


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("gbk", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")]
)
def test_study_toml_reads_the_same_however_it_is_saved(tmp_path, encoding, end):
    text = f'title = "议论文评分的偏差"\n{MINIMAL}'
    path = tmp_path / "study.toml"
    path.write_bytes(text.replace("\n", end).encode(encoding))
    assert load_config(path) == parse_config(text)


def test_an_open_folder_sees_what_another_adds_and_what_is_put_back(tmp_path):
    (tmp_path / "study.toml").write_text(MINIMAL)
    ours, theirs = StudyFolder(tmp_path).deviation_log, StudyFolder(tmp_path).deviation_log
    for reasons in (["one"], ["two"], ["two", "three"], []):
        theirs.path.unlink(missing_ok=True)
        theirs.append(*(Deviation(kind="amendment", reason=reason) for reason in reasons))
        assert [record.reason for record in ours] == reasons


def test_an_oversized_study_toml_is_refused(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text(MINIMAL + "#" * 1_000_000)
    with refused("file-too-large"):
        load_config(path)
