"""Single files, damaged texts and corrected scores at the import."""

import textwrap

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.records import Essay
from probe_stats.collect.text.asides import without_asides
from probe_stats.collect.text.layout import joined_text
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import code_of
from probe_stats.core.tables import write_xlsx
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.register.register import check_registration
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.setup.init import init
from probe_stats.study.variants.import_variants import import_variants
from support import invoke
from support.essays import EN, ZH
from support.messages import refused
from support.studies import SETTINGS, essay_text, study_with_essays, study_with_variants, write_rows


def wrapped(text, width, indent="", between="\n"):
    lines = (textwrap.fill(p, width, initial_indent=indent) for p in text.split("\n"))
    return between.join(lines)


FAULTY = {
    "radicals": ZH.translate(str.maketrans("一人而自见青", "⼀⼈⽽⾃⻅⻘")),
    "spaces": " ".join(ZH),
    "traditional": ZH.translate(
        str.maketrans("时许却积义认为坚获经历们难", "時許卻積義認為堅獲經歷們難")
    ),
    "wrapped": wrapped(ZH, 20, "　　"),
}


@pytest.fixture
def study(tmp_path):
    return init(tmp_path / "s", settings=SETTINGS)


def load(study, *rows, **options):
    path = write_rows(study.root.parent / "e.csv", ["id", "text", "score"], rows)
    notes = import_corpus(study, path, publishable=True, **options).notes
    return {code_of(note).removeprefix("corpus-"): note for note in notes}


@pytest.mark.parametrize("suffix", [".docx", ".txt"])
def test_one_file_is_one_essay(study, tmp_path, suffix):
    path, lines = tmp_path / f"007{suffix}", ["论坚持", *ZH.split("\n")]
    if suffix == ".txt":
        path.write_text("\n\t".join(lines), encoding="utf-8")
    else:
        document = docx.Document()
        for line in lines:
            document.add_paragraph(line)
        document.save(path)
    scores = write_rows(tmp_path / "class.csv", ["id", "score"], [("006", 40), ("007", 45)])
    import_corpus(study, path, scores=scores)
    (essay,) = study.essays().values()
    assert (essay.essay, essay.title, essay.text, essay.human_score) == ("007", "论坚持", ZH, 45)


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_table_in_a_txt_file_is_never_one_essay(study, tmp_path, delimiter):
    path, rows = tmp_path / "e.txt", [("a", ZH), ("b", essay_text(1))]
    with refused("essays-no-columns"):
        import_corpus(study, write_rows(path, ["id", "body"], rows, delimiter=delimiter))
    import_corpus(study, write_rows(path, ["id", "text"], rows, delimiter=delimiter))
    assert list(study.essays()) == ["a", "b"]


def test_another_kind_of_document_is_told_what_to_be_saved_as(study, tmp_path):
    (tmp_path / "a.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    with refused("essays-other-format"):
        import_corpus(study, tmp_path / "a.doc")


def test_an_emoji_keeps_its_joiners_and_a_stray_one_goes(study):
    text = f"{ZH}👩\u200d👩\u200d👧 ❤\ufe0f\u200d🔥"
    load(study, ("\u200da", f"{text}\u200d", "4\u200d0"))
    assert (study.essays()["a"].text, study.essays()["a"].human_score) == (text, 40)


def test_a_bare_carriage_return_in_a_workbook_ends_a_paragraph(study, tmp_path):
    write_xlsx(tmp_path / "e.xlsx", ["id", "text"], [["a", ZH.replace("\n", "_x000D_")]])
    import_corpus(study, tmp_path / "e.xlsx")
    assert study.essays()["a"].text == ZH


@pytest.mark.parametrize("kind", FAULTY)
def test_a_new_text_is_repaired_and_a_stored_one_only_on_request(study, kind):
    text = FAULTY[kind]
    assert f"repaired-{kind}" in load(study, ("new", text, 40))
    assert study.essays()["new"].text == ZH
    stored = "\n".join(line.strip() for line in text.split("\n"))
    study.essay_log.append(Essay(essay="old", text=stored))
    assert '"old"' in load(study, ("old", text, 41), ("new", text, 40))["unrepaired"]
    assert [(e.text, e.human_score) for e in study.essays().values()] == [(ZH, 40), (stored, 41)]
    load(study, ("old", text, None), replace=True)
    assert (study.essays()["old"].text, study.essays()["old"].human_score) == (ZH, 41)


@given(st.integers(16, 30), st.sampled_from([("　　", "\n"), ("", "\n\n")]), st.booleans())
def test_wrapped_lines_give_back_their_paragraphs(width, marks, english):
    text, width = (EN, 2 * width + 10) if english else (ZH, width)
    assert joined_text(wrapped(text, width, *marks)) == text


def test_without_indents_a_short_line_ends_a_paragraph_and_the_first_is_no_title(study, tmp_path):
    (tmp_path / "a.txt").write_text(wrapped(ZH, 19), "utf-8")
    import_corpus(study, tmp_path / "a.txt")
    assert (study.essays()["a"].title, study.essays()["a"].text) == ("", ZH)


def code_raised(read, *args, **options):
    with pytest.raises(InputError) as error:
        read(*args, **options)
    return error.value.code


def test_one_essay_in_another_language_stops_the_import(study, tmp_path):
    assert code_raised(load, study, ("a", ZH, 40), ("b", EN, 41)) == "corpus-is-not-chinese"
    assert code_raised(load, init(tmp_path / "en", "en"), ("a", ZH, None)) == "corpus-is-chinese"
    assert study.essays() == {}


def test_scores_that_never_reach_the_upper_scale_need_their_own(study):
    rows = [(f"e{n}", essay_text(n), 18 + n) for n in range(7)]
    assert code_raised(load, study, *rows) == "corpus-low-scores"
    load(study, *rows, ("满分", "", 25))
    assert study.essays()["e2"].human_score_on(study.config.scale) == pytest.approx(48)


@pytest.mark.parametrize(
    ("header", "score"),
    [(["总分", "作文得分"], 42), (["总分", "得分"], None), (["总分", "作文（50分）"], None)],
)
def test_an_exams_total_is_not_taken_for_the_essays_score(study, tmp_path, header, score):
    path = write_rows(tmp_path / "e.csv", ["编号", "正文", *header], [("a", ZH, 58, 42)])
    if score is None:
        assert code_raised(import_corpus, study, path) == "essays-several-scores"
        import_corpus(study, path, human=header[1])
    else:
        import_corpus(study, path)
    assert study.essays()["a"].human_score == 42


@pytest.mark.parametrize(
    ("titles", "code"),
    [
        ("乙丙丁戊", "essays-shifted"),
        ("子丑寅卯", "essays-other-titles"),
        ("甲甲甲甲", None),
        ("甲乙丙丁", None),
    ],
)
def test_a_sheet_whose_titles_belong_to_other_files_is_code_raised(study, tmp_path, titles, code):
    (folder := tmp_path / "class").mkdir()
    for n, title in enumerate("甲乙丙丁"):
        (folder / f"{n}.txt").write_text(f"论{title}\n{essay_text(n)}", "utf-8")
    rows = [(n, f"论{title}", 40 + n) for n, title in enumerate(titles)]
    write_rows(folder / "scores.csv", ["id", "title", "score"], rows)
    if code:
        assert code_raised(import_corpus, study, folder) == code
    else:
        assert import_corpus(study, folder).scored == 4


def test_another_essay_inherits_nothing_and_a_corrected_one_no_permission(study, tmp_path):
    def replaced(text):
        path = write_rows(tmp_path / "new.csv", ["id", "text"], [("a", text)])
        (essay,) = import_corpus(study, path, replace=True).essays
        return essay.title, essay.human_score, essay.source == "期中", essay.publishable

    path = write_rows(
        tmp_path / "e.csv", ["id", "title", "text", "score"], [("a", "论坚持", ZH, 40)]
    )
    import_corpus(study, path, source="期中", publishable=True)
    assert replaced(ZH + "是的。") == ("论坚持", 40, True, False)
    import_corpus(study, path, publishable=True, replace=True)
    assert replaced(essay_text(1)) == ("", None, False, False)


@pytest.mark.parametrize(
    ("title", "clean"),
    [
        ("论坚持  考生 王小刚", "论坚持"),
        ("论坚持（作者李华）", "论坚持"),
        ("做一个好 学生 真难", None),
        ("学生时代", None),
    ],
)
def test_a_name_after_a_label_is_found_in_a_title(title, clean):
    assert without_asides(title, ZH) == (clean or title, ZH)


@pytest.fixture
def variant(tmp_path):
    study = init(tmp_path / "s", settings=SETTINGS)
    load(study, ("a", ZH, 40))

    def add(text, **options):
        path = write_rows(
            tmp_path / "v.csv", ["essay", "condition", "text"], [("a", "expand", text)]
        )
        return import_variants(study, path, **options).added[0].text

    return add


@pytest.mark.parametrize("kind", FAULTY)
def test_a_variant_is_repaired_like_an_essay(variant, kind):
    assert variant(FAULTY[kind]) == ZH


@pytest.mark.parametrize("line", ["姓名：王小刚", "得分：52分", "【教师评语】结尾自然。"])
def test_a_variant_brings_no_name_or_mark_unless_it_is_meant_to(variant, line):
    assert code_raised(variant, f"{ZH}\n{line}") == "variants-aside"
    assert variant(f"{ZH}\n{line}", keep=True).endswith(line)


def test_a_variant_in_another_language_is_code_raised(variant):
    with refused("variants-other-language"):
        variant(EN)


def test_a_reviewers_edit_brings_no_mark(tmp_path):
    study = study_with_variants(tmp_path)
    code, shown = next(iter(export_review(study).variants.items()))
    row = code, "edit", shown.text + "\n得分：52分"
    path = write_rows(tmp_path / "back.csv", ["code", "decision", "edited_text"], [row])
    assert [cause.code for cause in import_review(study, path).refused] == ["review-edit-aside"]
    assert study.variants()[shown.essay, shown.condition] == shown


DOUBTED = {
    "name": ("line-name", f"班级：初二（3）班　姓名：学生甲\n{ZH}"),
    "mark": ("line-mark", f"{ZH}\n得分：52分"),
    "comment": ("line-mark", f"{ZH}\n【教师评语】结尾自然。"),
}


@pytest.mark.parametrize("case", DOUBTED)
def test_what_cannot_be_repaired_for_certain_is_kept_and_named(study, case):
    code, text = DOUBTED[case]
    assert '"a"' in load(study, ("a", text, 40))[code]
    assert study.essays()["a"].text == text


@pytest.mark.parametrize(
    "line", ["诚信 友善 敬业", "床前明月光\n疑是地上霜\n举头望明月\n低头思故乡", "我的得分是52分。"]
)
def test_ordinary_writing_is_left_alone(study, line):
    assert load(study, ("a", f"{line}\n{ZH}", 40)) == {}
    assert study.essays()["a"].text == f"{line}\n{ZH}"


def test_a_corrected_score_is_recorded_and_followed_through_the_registration(tmp_path):
    study = study_with_essays(tmp_path)
    freeze_corpus(study)
    invoke("register", "--study", study.root)
    before, sd = study.essay_log.path.read_bytes(), study.freeze().human_sd
    notes = load(study, ("essay-000", essay_text(0), 50))
    assert '"essay-000" 20 → 50' in notes["corrected"]
    assert {"freeze-again", "amend"} <= notes.keys()
    assert study.essay_log.path.read_bytes().startswith(before)
    assert study.essays()["essay-000"].human_score == 50
    assert freeze_corpus(study).freeze.human_sd > sd
    with pytest.raises(Stopped, match="essay-000"):
        check_registration(study)
    invoke("register", "--amend", "a typing error", "--study", study.root)
    assert load(study, ("essay-000", essay_text(0), 50)) == {}


def test_a_score_that_is_not_taken_is_named(study):
    load(study, ("a", ZH, 40))
    notes = load(study, ("a", ZH, None), ("a-again", ZH, 45))
    assert '"a"' in notes["empty-score"]
    assert '"a-again"' in notes["copy-scored"]
    assert study.essays()["a"].human_score == 40
