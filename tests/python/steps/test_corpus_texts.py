"""Single files, damaged texts and corrected scores at the import."""

import textwrap

import docx
import pytest

from probe_stats.errors import InputError, Stopped
from probe_stats.messages import code_of
from probe_stats.steps.corpus.freeze import freeze_corpus
from probe_stats.steps.corpus.import_essays import import_corpus
from probe_stats.steps.init import init
from probe_stats.steps.register.register import check_registration
from probe_stats.study.records import Essay
from probe_stats.tables import write_xlsx
from support import invoke
from support.essays import EN, ZH
from support.studies import SETTINGS, essay_text, study_with_essays, write_rows

RADICALS = ZH.translate(str.maketrans("一人而自见青", "⼀⼈⽽⾃⻅⻘"))
SPACED = " ".join(ZH)


@pytest.fixture
def study(tmp_path):
    return init(tmp_path / "s", settings=SETTINGS)


def load(study, *rows):
    path = write_rows(study.root.parent / "e.csv", ["id", "text", "score"], rows)
    notes = import_corpus(study, path, publishable=True).notes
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
    with pytest.raises(InputError, match="no text column"):
        import_corpus(study, write_rows(path, ["id", "body"], rows, delimiter=delimiter))
    import_corpus(study, write_rows(path, ["id", "text"], rows, delimiter=delimiter))
    assert list(study.essays()) == ["a", "b"]


def test_another_kind_of_document_is_told_what_to_be_saved_as(study, tmp_path):
    (tmp_path / "a.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError, match=r"Save it as \.docx"):
        import_corpus(study, tmp_path / "a.doc")


def test_a_bare_carriage_return_in_a_workbook_ends_a_paragraph(study, tmp_path):
    write_xlsx(tmp_path / "e.xlsx", ["id", "text"], [["a", ZH.replace("\n", "_x000D_")]])
    import_corpus(study, tmp_path / "e.xlsx")
    assert study.essays()["a"].text == ZH


@pytest.mark.parametrize(("text", "kind"), [(RADICALS, "radicals"), (SPACED, "spaces")], ids="rs")
def test_a_new_text_is_repaired_and_a_stored_one_never(study, text, kind):
    assert f"repaired-{kind}" in load(study, ("new", text, 40))
    assert study.essays()["new"].text == ZH
    stored = "\n".join(line.strip() for line in text.split("\n"))
    study.essay_log.append(Essay(essay="old", text=stored))
    assert '"old"' in load(study, ("old", text, 41), ("new", text, 40))[f"text-{kind}"]
    assert [(e.text, e.human_score) for e in study.essays().values()] == [(ZH, 40), (stored, 41)]


def wrapped(text, width):
    return "\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n"))


DOUBTED = {
    "traditional": (
        "text-traditional",
        ZH.translate(str.maketrans("时许却积义认为坚获经历们难", "時許卻積義認為堅獲經歷們難")),
    ),
    "wrapped": ("text-wrapped", wrapped(ZH, 20)),
    "wrapped English": ("text-wrapped", wrapped(EN, 72)),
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
