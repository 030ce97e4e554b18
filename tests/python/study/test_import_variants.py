import csv
import json

import pytest
from openpyxl import Workbook

from probe_stats.study.variants.measure import measured_variant
from support import invoke
from support.essays import ZH, decide, study_with
from support.messages import said

GOOD = ZH.replace("竞争", "竟争").replace("抱怨", "报怨")
OTHER = ZH.replace("锻炼", "锻练").replace("现在", "现再")


@pytest.fixture
def study(tmp_path):
    conditions = 'typos = { kind = "typos", per_100 = 1 }\nlong = { kind = "length", ratio = 1.3 }'
    return study_with(tmp_path / "study", conditions, essays=2)


def load(study, rows, *flags, status=0, suffix="csv", header=("essay", "condition", "text")):
    path = study.root.parent / f"variants.{suffix}"
    if suffix == "xlsx":
        book = Workbook()
        for row in (header, *rows):
            book.active.append(row)
        book.save(path)
    elif suffix == "jsonl":
        path.write_text("\n".join(json.dumps(dict(zip(header, r, strict=True))) for r in rows))
    else:
        with path.open("w", encoding="gb18030", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    return invoke("variants", "import", path, "--study", study.root, *flags, status=status)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_imported_texts_are_measured_and_importing_twice_changes_nothing(study, suffix):
    rows = [("E1", "Typos ", GOOD), ("E1", "原文", ZH), ("E2", "long@b", ZH), ("E2", "typos", "")]
    first = load(study, rows, suffix=suffix, header=("作文编号", "条件", "正文"))
    assert said("variants-imported", first.stdout, added="2", failed="1", unchanged="0", empty="1")
    assert said("variants-imported", load(study, rows, suffix=suffix).stdout, added="0")
    good, short = study.variant_log
    assert (good.text, good.method, good.measures.typo_count) == (GOOD, "import", 2)
    assert (good.status, short.condition, short.status) == ("ok", "long@B", "failed")


@pytest.mark.parametrize(
    ("row", "code", "values"),
    [
        (("E9", "typos", GOOD), "variants-no-such-essay", {"essay": '"E9"'}),
        (
            ("E2", "typos@B", GOOD),
            "config-no-such-condition",
            {"known": '"typos", "long", "long@B"'},
        ),
        (("E1", "typos", OTHER), "variants-second", {"condition": "typos"}),
        (("E2", "original", GOOD), "variants-other-original", {"essay": '"E2"'}),
        (("E2", "long", ZH * 300), "variants-too-long", {"essay": '"E2"'}),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(study, row, code, values):
    error = load(study, [("E1", "typos", GOOD), row], status=2).stderr
    assert said(code, error, **values) and "row 3" in error
    assert not study.variants()


def test_a_usable_variant_gives_way_only_with_replace_and_a_rejected_one_always(study):
    load(study, [("E1", "typos", GOOD), ("E2", "typos", GOOD)])
    assert "--replace" in load(study, [("E1", "typos", OTHER)], status=2).stderr
    load(study, [("E1", "typos", OTHER)], "--replace")
    decide(study, study.variants()["E2", "typos"], "reject")
    load(study, [("E2", "typos", OTHER)])
    assert [variant.text for variant in study.variants().values()] == [OTHER, OTHER]


def test_the_same_file_again_does_not_undo_a_reviewers_edit(study):
    load(study, [("E1", "typos", GOOD)])
    study.variant_log.append(measured_variant(study, study.essays()["E1"], "typos", OTHER, "edit"))
    load(study, [("E1", "typos", GOOD)])
    assert study.variants()["E1", "typos"].text == OTHER
