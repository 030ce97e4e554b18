import json

import pytest

from probe_stats.study.review.answers import read_drafts
from probe_stats.study.review.export import awaiting_review, export_review
from probe_stats.study.review.import_decisions import save_answers
from support import invoke, spawn
from support.messages import said
from support.studies import (
    HOSTILE,
    add_variant,
    approve_all,
    edit_file,
    essay_text,
    fill_workbook,
    study_with_variants,
    workbook_cells,
    write_rows,
)

HEADER = ["code", "decision", "failed_items", "edited_text", "history"]


@pytest.fixture
def study(tmp_path):
    return study_with_variants(tmp_path, 3)


def review(study, *arguments, status=0):
    return invoke("review", *arguments, "--study", study.root, status=status)


def send(study, *rows, status=0, flags=()):
    path = write_rows(study.root / "back.csv", HEADER, rows)
    return review(study, "import", path, *flags, status=status)


def approved(study):
    return [version.text for version in study.versions() if version.variant]


def first(study, **how):
    return next(iter(export_review(study, **how).variants.items()))


@pytest.mark.parametrize(
    ("language", "columns", "words"),
    [
        ("zh", ("结论", "不符合的项", "修改后的全文"), ("通过", "退回", "修改")),
        ("en", ("Decision", "Failed items", "Edited text"), ("Approve", "Reject", "Edit")),
    ],
)
def test_a_workbook_goes_out_and_comes_back(study, language, columns, words):
    form = export_review(study, file_format="xlsx", language=language)
    (a, kept), (b, _), (c, shown), *_ = form.variants.items()
    decision, failed, text = columns
    edit = shown.text + "锲而不舍"
    answers = {
        a: {decision: words[0]},
        b: {decision: words[1], failed: "1，3"},
        c: {decision: words[2], text: edit},
    }
    fill_workbook(form.path, answers)
    result = review(study, "import", form.path)
    counts = {"approve": 1, "edit": 1, "reject": 1, "unchanged": 0, "undecided": 3}
    assert said("review-imported", result.stdout, **counts)
    assert approved(study) == [kept.text, edit]
    assert [r.failed_items for r in study.review_log] == [[], ["examples", "thesis"], []]
    measures = study.variants()[shown.essay, shown.condition].measures
    assert (measures.length, measures.idiom_count - shown.measures.idiom_count) == (264, 1)
    assert said("review-imported", review(study, "import", form.path).stdout, unchanged=3)
    assert len(list(study.review_log)) == 3


def test_a_workbook_filled_in_where_it_lies_is_not_written_over(study):
    form = export_review(study, file_format="xlsx")
    filled = fill_workbook(form.path, {c: {"结论": "通过"} for c in form.variants}).read_bytes()
    review(study, "export", "--format", "xlsx")
    assert said("review-exists", review(study, "export", "--out", form.path, status=2).stderr)
    assert form.path.read_bytes() == filled


def test_a_workbook_holds_no_formula(tmp_path):
    study = study_with_variants(tmp_path, 2, opening=HOSTILE)
    cells = workbook_cells(export_review(study, file_format="xlsx").path)
    assert {cell.data_type for cell in cells} == {"s"}
    assert sum(cell.value.startswith(HOSTILE) for cell in cells) == 8


def test_an_edit_that_misses_the_dose_waits_as_a_draft_until_it_is_dealt_with(study):
    code, shown = first(study)
    missed = code, "edit", "", shown.text[:-40], "edit:1"
    assert said("review-misses-dose", send(study, missed, status=2).stderr)
    assert (approved(study), first(study)) == ([], (code, shown))
    assert read_drafts(study)[code]["draft"] == shown.text[:-40]
    send(study, (code, "edit", "", shown.text[:-2], "edit:1>edit:2"))
    send(study, missed, status=2)
    assert (approved(study), read_drafts(study)) == ([shown.text[:-2]], {})


def test_a_missed_edit_that_is_on_record_goes_back_and_cannot_be_approved(study):
    _, shown = first(study)
    short = add_variant(study, shown.essay, shown.condition, shown.text[:-40])
    study.variant_log.append(short.model_copy(update={"method": "edit"}))
    again, waiting = first(study)
    assert waiting.text == short.text
    assert said("review-misses-dose", send(study, (again, "approve"), status=2).stderr)
    send(study, (again, "edit", "", shown.text[:-2]))
    assert approved(study) == [shown.text[:-2]]


def test_an_edit_that_another_window_overtook_is_kept_as_a_draft(study):
    code, shown = first(study)
    send(study, (code, "approve"))
    row = code, "edit", "", shown.text + "啊", "edit:1"
    answer = save_answers(study, write_rows(study.root / "post.csv", HEADER, [row]))["answers"][
        code
    ]
    assert (answer["decision"], answer["draft"]) == ("approve", shown.text + "啊")


def test_an_approval_belongs_to_the_text_that_was_shown(study):
    code, shown = first(study)
    remade = add_variant(study, shown.essay, shown.condition, essay_text("other", 260))
    assert said("review-outdated", send(study, (code, "approve")).stderr)
    assert approved(study) == []
    assert remade in awaiting_review(study)


def test_a_reviewer_may_take_back_an_edit(study):
    code, shown = first(study)
    send(study, (code, "edit", "", shown.text + "啊", "edit:1"))
    send(study, (code, "approve", "", "", "edit:1>approve"))
    assert approved(study) == [shown.text]


def test_a_second_opinion_is_refused_and_an_early_copy_undoes_nothing(study):
    code, shown = first(study)
    send(study, (code, "edit", "", shown.text + "啊"))
    for other in (("approve",), ("edit", "", shown.text + "吧")):
        assert said("review-conflict", send(study, (code, *other), status=2).stderr)
    send(study, (code, "approve"), flags=["--as-latest"])
    assert said("form-older", send(study, (code, "edit", "", shown.text + "啊")).stderr)
    assert approved(study) == [shown.text]


@pytest.mark.parametrize(("language", "column"), [("zh", "结论"), ("en", "Decision")])
def test_a_workbook_made_after_a_decision_corrects_it(study, language, column):
    for decision in ("approve", "reject", "approve"):
        form = export_review(study, file_format="xlsx", decided_too=True, language=language)
        fill_workbook(form.path, {next(iter(form.variants)): {column: decision}})
        review(study, "import", form.path)
    assert [r.decision for r in study.review_log] == ["approve", "reject", "approve"]


def test_a_rejection_without_a_reason_is_pointed_out(study):
    assert said("review-no-reason", send(study, (first(study)[0], "reject")).stderr)


@pytest.mark.parametrize(
    ("row", "code", "named"),
    [
        (("maybe",), "form-bad-decision", {"place": "row 3)", "cell": '"maybe"'}),
        (("reject", "9"), "form-bad-item", {"place": "row 3)", "item": '"9"'}),
        (("approve", "1"), "form-approved-fail", {"place": "row 3)"}),
        (("edit",), "form-empty-edit", {"place": "row 3)"}),
        (("edit", "", "长" * 100_000), "variants-too-long", {}),
    ],
    ids=range(5),
)
def test_a_faulty_row_is_named_and_blocks_no_other(study, row, code, named):
    (good, kept), (bad, _), *_ = export_review(study).variants.items()
    assert said(code, send(study, (good, "approve"), (bad, *row), status=2).stderr, **named)
    assert (len(list(study.review_log)), approved(study)) == (1, [kept.text])


def test_a_refused_file_neither_undoes_nor_hides_the_others(study):
    a, b, *_ = export_review(study).variants
    answers = {"a.csv": (a, "approve"), "bad.csv": ("R-OTHER", "approve"), "b.csv": (b, "approve")}
    files = [write_rows(study.root / name, HEADER, [row]) for name, row in answers.items()]
    result = review(study, "import", *files, status=2)
    assert said("form-bad-codes", result.stderr)
    assert said("review-imported", result.stdout, file="b.csv", approve=1)
    assert len(approved(study)) == 2


def test_a_workbook_lists_the_few_characters_that_differ(study):
    study = edit_file(
        study, "study.toml", "compress =", 'typos = { kind = "typos", per_100 = 1 }\ncompress ='
    )
    name, essay = next(iter(study.sample().items()))
    old = essay.text
    add_variant(study, name, "typos", f"{old[:23]}甲{old[24:123]}乙{old[124:]}")
    cells = workbook_cells(export_review(study, file_format="xlsx", conditions=["typos"]).path)
    about = next(cell.value for cell in cells if cell.value.startswith(name))
    assert about.split("\n")[-2:] == [
        f"{old[at - 2 : at]}[{old[at]}→{new}]{old[at + 1 : at + 3]}"
        for at, new in ((23, "甲"), (123, "乙"))
    ]


def test_the_page_itself_is_not_the_answers(study):
    assert said(
        "form-is-the-page", review(study, "import", export_review(study).path, status=2).stderr
    )


def test_a_spot_check_is_reported_and_withdraws_nothing(study):
    approve_all(study)
    drawn = export_review(study, spot_check=4).variants
    assert sorted(v.condition for v in drawn.values()) == ["compress"] * 2 + ["expand"] * 2
    code, doubted = next(iter(drawn.items()))
    send(study, (code, "reject", "thesis"), flags=("--reviewer", "甲"))
    send(study, (code, "approve"), flags=("--reviewer", "乙"))
    assert len(approved(study)) == 6
    last = json.loads(review(study, "rates", "--format", "json").stdout)["rates"][-1]
    found = last["stage"], last["condition"], last["failed"], last["n"]
    assert found == ("spot-check", doubted.condition, 1, 1)


def test_a_spot_checker_who_adds_a_name_corrects_the_answer_saved_without_it(study):
    approve_all(study)
    code, *_ = export_review(study, spot_check=4).variants
    unsigned = code, "reject", "thesis", "", "reject"
    send(study, unsigned)
    send(study, (code, "approve", "", "", "reject>approve"), flags=("--reviewer", "甲"))
    send(study, unsigned)
    last = json.loads(review(study, "rates", "--format", "json").stdout)["rates"][-1]
    assert (last["stage"], last["failed"], last["n"]) == ("spot-check", 0, 1)


def test_failure_rates_count_the_first_attempt_with_an_exact_interval(tmp_path):
    study = study_with_variants(tmp_path, 10)
    variants = export_review(study, conditions=["Expand"]).variants
    a, b, *rest = variants
    rows = [(a, "reject", "论点不变"), (b, "edit", "", variants[b].text + "啊")]
    send(study, *rows, *((code, "approve") for code in rest), flags=["--model-labelled"])
    add_variant(study, variants[a].essay, "expand", essay_text("other", 260))
    approve_all(study)
    rates = json.loads(review(study, "rates", "--format", "json").stdout)["rates"]
    (rate,) = (r for r in rates if (r["condition"], r["stage"]) == ("expand", "first-pass"))
    assert (rate["failed"], rate["n"], rate["failed_items"]) == (2, 10, {"thesis": 1})
    # R: binom.test(2, 10)
    assert (rate["ci_low"], rate["ci_high"]) == pytest.approx((0.02521073, 0.55609546))
    assert said("report-checklist-model-labelled", review(study, "rates").stdout)


def test_a_review_works_in_the_c_locale(study):
    code, shown = first(study)
    rows = [(f" {code.lower()}", "通过", "论点清楚，结尾稍弱")]
    path = write_rows(study.root / "核对 结果.csv", ["编号", "结论", "备注"], rows, "gbk")
    env = {"LC_ALL": "C"}
    assert "核对 结果.csv" in spawn("review", "import", path, cwd=study.root, env=env).stdout
    assert approved(study) == [shown.text]
