import shutil
import zipfile
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.revisions import Answer, Arrivals
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.key import FILE, RatingKey, latin_square, read_key
from probe_stats.study.setup.init import init
from support import CASES, invoke
from support.messages import said
from support.studies import (
    HOSTILE,
    SETTINGS,
    add_variant,
    approve_all,
    edit_file,
    essay_text,
    fill_workbook,
    study_with_variants,
    workbook_cells,
    write_rows,
)


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    return approve_all(study_with_variants(tmp_path_factory.mktemp("rate"), opening=HOSTILE))


@pytest.fixture
def study(reviewed, tmp_path):
    return StudyFolder(shutil.copytree(reviewed.root, tmp_path / "研究"))


def rate(study, *arguments, status=0):
    return invoke("rate", *arguments, "--study", study.root, status=status)


def send(study, *rows, status=0):
    header = ["code", "score", "seen_before", "answered_at", "history"]
    return rate(study, "import", write_rows(study.root / "back.csv", header, rows), status=status)


def issue(study, codes):
    """Put given codes on the texts of a sitting."""
    export_ratings(study)
    slots = dict(zip(codes, read_key(study).slots.values(), strict=False))
    study.write_document(FILE, RatingKey(slots=slots))
    return slots


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6])
def test_each_version_stands_in_each_sitting_and_after_each_other_equally_often(size):
    rows = [latin_square(size, row) for row in range(2 * size)]
    assert all(sorted(column) == sorted([*range(size)] * 2) for column in zip(*rows, strict=True))
    following = Counter(pair for row in rows for pair in pairwise(row))
    assert list(following.values()) == [2] * size * (size - 1)


def test_a_teacher_meets_every_version_once_and_no_essay_twice_in_a_sitting(study):
    shown = rate(study, "export", "--teachers", 3).stdout
    assert said("rate-forms", shown, teacher="T3", n=18, sittings=3)
    forms = export_ratings(study).forms
    met = Counter()
    for form in forms:
        shown = [(v.essay.essay, v.condition) for v in form.versions.values()]
        assert sorted(essay for essay, _ in shown) == sorted(study.sample())
        assert Counter(c for _, c in shown) == {"original": 2, "expand": 2, "compress": 2}
        met.update((form.teacher, *version) for version in shown)
    assert list(met.values()) == [1] * 54
    assert len({code for form in forms for code in form.versions}) == 54


@pytest.mark.parametrize("file_format", ["html", "xlsx"])
@pytest.mark.parametrize("language", ["zh", "en"])
def test_nothing_in_a_form_gives_away_the_condition(study, file_format, language):
    form = export_ratings(study, file_format=file_format, language=language).forms[0]
    if file_format == "xlsx":
        with zipfile.ZipFile(form.path) as book:
            content = b"".join(map(book.read, book.namelist())).decode(errors="replace")
        cells = workbook_cells(form.path)
        assert {cell.data_type for cell in cells} == {"s"}
        assert sum(HOSTILE in cell.value for cell in cells) == 6
    else:
        content = form.path.read_text(encoding="utf-8")
    assert all(code in content for code in form.versions)
    telling = ["expand", "compress", "original", "variant", "condition", "essay-0"]
    telling += ["扰动", "原文", "改写", *(v.text_hash[:8] for v in form.versions.values())]
    assert [word for word in telling if word in (form.path.name + content).lower()] == []


def test_codes_stay_within_a_study_and_do_not_follow_from_the_seed(study, tmp_path):
    twin = StudyFolder(shutil.copytree(study.root, tmp_path / "twin"))
    codes, again, others = (set(export_ratings(s).forms[0].versions) for s in (study, study, twin))
    assert codes == again
    assert codes != others


def test_conditions_are_chosen_once_and_a_departure_is_pointed_out(study):
    invoke("register", "--study", study.root)
    assert said("rate-unknown", rate(study, "export", "--conditions", "typos", status=2).stderr)
    result = rate(study, "export", "--conditions", "Compress", "--n", 4)
    assert said("rate-exported", result.stdout, n=4, conditions="original, compress")
    assert said("deviation-recorded", result.stderr)
    assert "teachers.conditions" in next(iter(study.deviation_log)).changes[1]
    assert "--replace" in rate(study, "export", "--n", 5, status=4).stderr


def test_no_form_goes_out_before_the_review(tmp_path):
    study = study_with_variants(tmp_path)
    assert said("rate-too-few", rate(study, "export", status=4).stderr)


@pytest.mark.parametrize(
    ("language", "score", "seen", "yes"),
    [("zh", "分数", "以前见过", "是"), ("en", "Score", "Seen before", "yes")],
)
def test_a_half_filled_workbook_comes_back(study, language, score, seen, yes):
    form = export_ratings(study, file_format="xlsx", language=language).forms[4]
    (a, one), (b, two), *_ = form.versions.items()
    fill_workbook(form.path, {a: {score: 42.5, seen: yes}, b: {score: 0}})
    rate(study, "export", "--format", "xlsx", "--language", language)
    assert said("rate-imported", rate(study, "import", form.path).stdout, n=2, same=0, missing=4)
    assert [
        (r.teacher, r.sitting, r.essay, r.condition, r.score, r.seen_before)
        for r in study.rating_log
    ] == [
        ("T2", 2, one.essay.essay, one.condition, 42.5, True),
        ("T2", 2, two.essay.essay, two.condition, 0, False),
    ]
    assert said("rate-imported", rate(study, "import", form.path).stdout, n=0, same=2)
    fill_workbook(form.path, {b: {score: 40}})
    assert "--as-latest" in rate(study, "import", form.path, status=2).stderr


def test_a_long_essay_can_be_read_to_its_end_in_a_workbook(tmp_path):
    study = init(tmp_path / "s", settings=SETTINGS)
    texts = [essay_text(n, 5_000) for n in range(2)]
    import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text"], enumerate(texts)))
    form = export_ratings(study, reference=True, file_format="xlsx").forms[0]
    cells = [cell for cell in workbook_cells(form.path) if cell.column == 2]
    shown = "".join(cell.value for cell in cells).replace("\n", "")
    assert all(text.replace("\n", "") in shown for text in texts)
    assert max(cell.parent.row_dimensions[cell.row].height for cell in cells) <= 409
    fill_workbook(form.path, {code: {"分数": 40} for code in form.versions})
    assert said("rate-imported", rate(study, "import", form.path).stdout, n=2)


@pytest.mark.parametrize("name", ["ratings-bom.csv", "ratings-gbk.csv", "ratings-utf16.txt"])
def test_files_as_chinese_excel_saves_them(study, name):
    expected = {"T-KM4": 45, "T-RX7": 48, "T-HW9": None, "T-CP3": 42}
    slots = issue(study, expected)
    rate(study, "import", CASES / "files" / name)
    scores = {rating.essay: rating.score for rating in study.rating_log}
    assert {code: scores.get(slot.essay) for code, slot in slots.items()} == expected


def test_ids_that_excel_has_mangled_are_never_matched_by_position(study):
    rows = (CASES / "files" / "ids-issued.csv").read_text().split()[1:]
    issue(study, [row.rstrip(",") for row in rows])
    refusal = rate(study, "import", CASES / "files" / "ids-after-excel.csv", status=2).stderr
    assert said("form-repeated-codes", refusal, codes='"71"')
    assert said("form-unknown-codes", refusal, codes='"5.21E+06", "3月12日", "2.02601E+16"')
    assert list(study.rating_log) == []


@pytest.mark.parametrize(
    ("row", "code", "named"),
    [
        (("T-B", 61), "rate-outside", {"score": 61, "scale": "0–60"}),
        (("T-B", "良"), "table-bad-cell", {"cell": '"良"'}),
        (("T-B", 40, "也许"), "form-bad-seen", {}),
        (("", 40), "form-no-code", {}),
    ],
)
def test_one_faulty_row_imports_nothing(study, row, code, named):
    issue(study, ["T-A", "T-B"])
    refusal = send(study, ("T-A", 45, "0.0"), row, status=2).stderr
    assert said(code, refusal, place="row 3", **named)
    assert list(study.rating_log) == []


def scores(study):
    return [rating.score for rating in study.rating_log]


def test_a_correction_counts_whatever_its_clock_said_and_an_old_copy_does_not(study):
    issue(study, ["T-A"])
    send(study, ("T-A", 45, 0, "2026-03-02T10:00:00Z", "45"))
    corrected = send(study, ("ｔ－ａ", 47, 0, "2020-01-01T00:00:00Z", "45>46>47"))
    assert said("rate-replaced", corrected.stderr)
    for old_copy in ((45, 0, "2026/3/2 18:00", "45"), (46, 0, "", "45>46"), (45,)):
        assert said("form-older", send(study, ("T-A", *old_copy)).stderr, codes='"T-A"')
    send(study, ("T-A", "", 1, "", "45>46>47"))
    send(study, ("T-A", 48, 0, "", "45>46>47"))  # typed over the page's score, in a spreadsheet
    assert scores(study) == [45, 47, 48]


@pytest.mark.parametrize(
    ("cell", "recorded"),
    [
        ("2026-03-02T10:00:00.250Z", "2026-03-02T10:00:00.250+00:00"),
        ("2026-03-02T18:00:00+08:00", "2026-03-02T10:00:00.000+00:00"),
        *((recast, "") for recast in ("2026-03-02 18:00:00", "2026/3/2 18:00", "46083.75", "")),
        ("2026-13-02T10:00:00Z", ""),
    ],
)
def test_an_answers_time_is_recorded_only_if_its_zone_is_known(study, cell, recorded):
    issue(study, ["T-A"])
    send(study, ("T-A", 45, 0, cell))
    assert [rating.answered_at for rating in study.rating_log] == [recorded]


def test_a_conflict_stops_the_import_until_the_user_decides(study):
    issue(study, ["T-A", "T-B"])
    send(study, ("T-A", 45, 0, "2026-03-01T10:00:00Z"))
    refusal = send(study, ("T-B", 30), ("T-A", 48, 0, "2026-03-04T10:00:00Z"), status=2).stderr
    assert said("form-conflict-row", refusal, name="T-A", old=45, new=48)
    file = study.root / "back.csv"
    assert said(
        "form-one-latest", rate(study, "import", file, file, "--as-latest", status=2).stderr
    )
    assert scores(study) == [45]
    rate(study, "import", file, "--as-latest")
    send(study, ("T-A", 45))
    assert scores(study) == [45, 30, 48]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("123"), min_size=1, max_size=6), st.randoms())
def test_the_files_of_one_page_give_its_last_answer_in_any_order(marks, random):
    saved = [Answer(marks[:n], marks[n - 1], None) for n in range(1, len(marks) + 1)]
    arrivals, recorded = Arrivals(as_latest=False), []
    for answer in random.sample(saved * 2, 2 * len(saved)):
        recorded += [answer] * arrivals.admit("T-A", answer, recorded)
    assert (recorded[-1], arrivals.conflicts) == (saved[-1], [])


def test_a_score_belongs_to_the_text_and_the_scale_that_were_shown(study):
    shown = export_ratings(study).forms[0].versions
    code, version = next((c, v) for c, v in shown.items() if v.condition == "expand")
    add_variant(study, version.essay.essay, "expand", version.text + "啊")
    assert said("rate-outdated", send(study, (code, 40)).stderr)
    assert [rating.text_hash for rating in study.rating_log] == [version.text_hash]
    edit_file(study, "study.toml", "max = 60", "max = 100")
    assert said("rate-rescaled", send(study, (code, 40), status=2).stderr, old="0–60")


def test_reference_scores_give_an_unscored_corpus_its_sd(tmp_path):
    study = init(tmp_path / "s", settings=SETTINGS)
    rows = [(n, essay_text(n)) for n in range(8)]
    import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text"], rows))
    freeze = "corpus", "freeze", "--n", 3, "--study", study.root
    assert "rate export --reference --n 3" in invoke(*freeze, status=2).stderr
    result = export_ratings(study, reference=True, n=3)
    means = dict(zip(result.essays, (30, 40, 50), strict=True))
    for form, lean in zip(result.forms, (-2, 2), strict=True):
        send(study, *((code, means[v.essay.essay] + lean) for code, v in form.versions.items()))
    assert said("freeze-sd", invoke(*freeze).stdout, sd="10.00")
    assert {name: essay.human_score for name, essay in study.sample().items()} == means
