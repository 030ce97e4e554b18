import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.errors import InputError
from probe_stats.study.config import parse_config
from probe_stats.study.log import Log
from probe_stats.study.records import Deviation

MINIMAL = """\
format = 1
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
    with pytest.raises(InputError, match=r"deviations\.jsonl, line \d+"):
        list(log)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", 'format = 1\nlanguage = "fr"', "language: should be 'zh' or 'en'"),
        ("provider", "provder", 'judges.a.provder: unknown key. Allowed here: "provider"'),
        ("max = 60", "max = 0", "scale: min must be below max"),
        ("min = 0,", "min = 0，", "half-width"),
        ("expand", "Original", "is taken"),
        ("format = 1", "format = 2", "newer probe-stats"),
        ("format = 1", "", "format: this key is required"),
    ],
)
def test_a_mistake_in_study_toml_is_reported_by_key(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_config(MINIMAL.replace(old, new))
