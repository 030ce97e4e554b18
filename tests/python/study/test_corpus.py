import json
import zipfile

import docx
import pytest

from probe_stats.core.tables import write_xlsx
from probe_stats.study.corpus.entries import MAX_ESSAYS
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.setup.init import init
from support import CASES, invoke
from support.essays import EN
from support.messages import said
from support.studies import SETTINGS, essay_text, write_rows

ESSAYS = [
    ("007", "论“坚持”", essay_text(1), 45),
    ("7", "=1+1", essay_text(2) + "<script>\\input{x}", 42.5),
    ("A-3", "读书", essay_text(3), None),
]
HEADER = ["essay", "title", "text", "human_score"]


@pytest.fixture
def study(tmp_path):
    return init(tmp_path / "研究 1", settings=SETTINGS)


def load(study, path, *flags, status=0):
    return invoke("corpus", "import", path, *flags, "--study", study.root, status=status)


def held(study):
    return [(e.essay, e.title, e.text, e.human_score) for e in study.essays().values()]


def write_docx(path, text):
    document = docx.Document()
    for paragraph in text.split("\n"):
        document.add_paragraph("\u3000\u3000" + paragraph)
    document.save(path)


def folder_of(tmp_path, encoding="utf-8"):
    folder = tmp_path / "作文"
    folder.mkdir()
    for name, title, text, _ in ESSAYS[:2]:
        saved = f"{title}\n\n{text}\n".replace("\n", "\r\n")
        (folder / f"{name}.txt").write_bytes(saved.encode(encoding))
    write_docx(folder / "A-3.docx", f"{ESSAYS[2][1]}\n{ESSAYS[2][2]}")
    return folder


@pytest.mark.parametrize("language", ["zh", "en"])
def test_init_writes_a_study_that_loads_and_is_never_written_over(tmp_path, language):
    invoke("init", tmp_path / "s", "--language", language)
    study = StudyFolder(tmp_path / "s")
    assert study.config.language == language
    assert "(thesis)" in study.prompt(f"checklist.{language}.md")
    assert said("init-exists", invoke("init", study.root, status=2).stderr)


def test_a_row_of_means_is_no_essay_but_an_essay_of_that_name_is(study, tmp_path):
    essays = [*ESSAYS, ("Max", "诚信", essay_text(4), 50)]
    write_rows(tmp_path / "essays.csv", HEADER, [*essays, ("平均分", "", "", 45.83)])
    assert said(
        "essays-summaries-ignored", load(study, tmp_path / "essays.csv").output, ids='"平均分"'
    )
    assert held(study) == essays


@pytest.mark.parametrize("kind", ["csv", "gbk", "utf-16 tsv", "xlsx", "jsonl"])
def test_every_kind_of_table_gives_the_same_essays(study, tmp_path, kind):
    path = tmp_path / f"essays.{kind}"
    if kind == "xlsx":
        write_xlsx(path, ["高一作文"], [["编号", "题目", "正文", "分数"], *ESSAYS])
    elif kind == "jsonl":
        lines = (json.dumps(dict(zip(HEADER, row, strict=True))) for row in ESSAYS)
        path.write_text("\n".join(lines))
    else:
        how = {"csv": ("utf-8", ","), "gbk": ("gbk", ";"), "utf-16 tsv": ("utf-16", "\t")}
        write_rows(path, HEADER, ESSAYS, *how[kind])
    assert said("corpus-imported", load(study, path).stdout, added=3)
    assert held(study) == ESSAYS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_folder_is_matched_to_its_score_sheet_by_name(study, tmp_path, encoding):
    folder = folder_of(tmp_path, encoding)
    (folder / "~$A-3.docx").write_bytes(b"Word's lock file")
    write_rows(folder / "成绩.csv", ["文件名", "分数"], [("7.txt", "42.5分"), ("007", "４５")])
    load(study, folder)
    assert held(study) == ESSAYS


def test_a_sheet_whose_title_is_not_the_files_gives_no_score(study, tmp_path):
    folder = folder_of(tmp_path)
    write_rows(folder / "scores.csv", None, [("007", "论坚持", 45), ("A-3", "花木兰", 30)])
    assert said("essays-titles-differ", load(study, folder).stderr, ids='"A-3"')
    assert held(study)[2] == ("A-3", "读书", essay_text(3), None)


@pytest.mark.parametrize(
    ("rows", "code", "named"),
    [
        ([("007", 40), ("07", 45)], "essays-no-file", {"ids": '"07"'}),
        ([("07", 45)], "essays-sheet-alone", {"ids": '"07"'}),
        ([("7", 45), ("7.txt", 46)], "essays-several-rows", {}),
        ([("7", 45), ("007", 75)], "corpus-outside", {"place": "scores.csv, row 3", "score": 75}),
        ([("7", "缺考")], "table-bad-cell", {"place": "row 2", "cell": '"缺考"'}),
    ],
)
def test_a_faulty_score_sheet_imports_nothing(study, tmp_path, rows, code, named):
    folder = folder_of(tmp_path)
    write_rows(folder / "scores.csv", ["id", "score"], rows)
    assert said(code, load(study, folder, status=2).stderr, **named)
    assert held(study) == []


def test_a_scored_essay_in_an_old_word_file_is_not_called_missing(study, tmp_path):
    folder = folder_of(tmp_path)
    (folder / "8.doc").write_bytes(b"old")
    write_rows(folder / "scores.csv", ["id", "score"], [("7", 45), ("8", 40)])
    assert said("essays-other-format", load(study, folder, status=2).stderr, name='"8.doc"')


def test_asap_as_kaggle_gives_it_keeps_its_marks_and_every_row(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "zh")
    study = init(tmp_path / "s", "en")
    load(study, CASES / "files" / "asap-cp1252.tsv")
    texts = [essay.text for essay in study.essays().values()]
    assert len(texts) == 3
    assert {"’", "…"} <= set("".join(texts))


@pytest.mark.parametrize(("saved", "read"), [("cp1252", "gb18030"), ("gb18030", "cp1252")])
def test_an_english_essay_that_was_decoded_wrongly_is_refused(tmp_path, saved, read):
    study = init(tmp_path / "s", "en")
    misread = "I don’t know.".encode(saved).decode(read)
    rows = [("a", f"{EN} We say 孝 for it."), ("b", EN + misread)]
    path = write_rows(tmp_path / "e.csv", ["id", "text"], rows)
    assert said("corpus-misread", load(study, path, status=2).stderr, essays='"b"')


def test_columns_are_named_by_flags_and_the_source_is_recorded(study, tmp_path):
    path = write_rows(tmp_path / "e.csv", ["who", "head", "body", "mark"], ESSAYS)
    assert "--essay" in load(study, path, status=2).stderr
    assert "--text" in load(study, path, "--essay", "who", status=2).stderr
    columns = "--essay", "who", "--title", "head", "--text", "body", "--human", "mark"
    load(study, path, *columns, "--human-scale", 0, 50, "--source", "月考", "--publishable")
    essay = study.essays()["007"]
    assert (essay.source, essay.publishable) == ("月考", True)
    assert essay.human_score_on(study.config.scale) == 54


def test_importing_twice_changes_nothing(study, tmp_path):
    path = write_rows(tmp_path / "e.csv", HEADER, ESSAYS)
    load(study, path, "--human-scale", 0, 50, "--publishable")
    before = study.essay_log.path.read_bytes()
    assert said(
        "corpus-imported",
        load(study, path, "--publishable").stdout,
        added=0,
        updated=0,
        unchanged=3,
    )
    assert study.essay_log.path.read_bytes() == before


def test_a_known_id_takes_a_new_text_only_with_replace(study, tmp_path):
    load(study, write_rows(tmp_path / "e.csv", HEADER, ESSAYS))
    other = write_rows(tmp_path / "f.csv", ["id", "text"], [("7", essay_text(9))])
    assert "--replace" in load(study, other, status=2).stderr
    assert held(study) == ESSAYS
    load(study, other, "--replace")
    assert study.essays()["7"].text == essay_text(9)


def test_copies_and_stubs_are_flagged(study, tmp_path):
    text = essay_text(1, 600)
    texts = [text, text.replace("。", "！"), text[:-40] + "另一个结尾", "太短了", "", essay_text(2)]
    load(study, write_rows(tmp_path / "e.csv", ["id", "text"], enumerate(texts)))
    assert [essay.flags for essay in study.essays().values()] == [
        *([], ["duplicate of 0"], ["near-duplicate of 0"]),
        *(["short"], ["empty"], []),
    ]


@pytest.mark.parametrize(
    ("rows", "code", "named"),
    [
        ([("a", "甲"), ("a", "乙")], "essays-id-twice", {"place": "row 3", "id": '"a"'}),
        ([("2.02601E+16", "甲")], "table-rounded-id", {}),
        ([("a", "甲" * 20_001)], "essays-too-long", {"limit": "20,000"}),
        (
            [(n, "甲") for n in range(MAX_ESSAYS + 1)],
            "essays-too-many",
            {"limit": "50,000"},
        ),
    ],
)
def test_a_faulty_table_is_refused_by_name(study, tmp_path, rows, code, named):
    path = write_rows(tmp_path / "e.csv", ["id", "text"], rows)
    assert said(code, load(study, path, status=2).stderr, **named)


def test_documents_that_cannot_be_trusted_are_refused(study, tmp_path):
    folder = folder_of(tmp_path)
    path = folder / "A-3.docx"
    document = docx.Document(path)
    paragraph = document.paragraphs[1]._p
    paragraph.append(paragraph.makeelement(docx.oxml.ns.qn("w:ins"), {}))
    document.save(path)
    assert said("essays-tracked-changes", load(study, folder, status=2).stderr, name="A-3.docx")
    path.write_bytes(path.read_bytes()[:500])
    assert said("file-damaged", load(study, folder, status=2).stderr, name="A-3.docx")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(100_000_001))
    assert said("file-unpacks-too-large", load(study, folder, status=2).stderr, limit=100)


def test_acea_imports_as_it_is_and_its_three_grades_give_no_sd(study, corpora):
    load(study, corpora / "acea" / "essays.csv", "--human-scale", 1, 3)
    essays = study.essays().values()
    assert (len(essays), sum(bool(essay.flags) for essay in essays)) == (1220, 18)
    refusal = invoke("corpus", "freeze", "--study", study.root, status=2).stderr
    assert said("freeze-few-levels", refusal, levels=3)


def test_aes_dataset_imports_as_it_is(study, corpora):
    folder = corpora / "aes-dataset-zh"
    load(study, folder, "--human-scale", 0, 100)
    rows = [line.split("\t") for line in (folder / "scores.txt").read_text("gb18030").splitlines()]
    essays = study.essays()
    scores = {k: e.human_score for k, e in essays.items() if e.human_score is not None}
    assert scores.items() <= {r[0]: float(r[-1]) for r in rows}.items()
    assert (len(scores), "A-0090" in scores) == (285, False)  # its row has another essay's title
    assert essays["A-0025"].asides[0].kind == "name"
    for name, essay in essays.items():
        written = (folder / "essays" / f"{name}.txt").read_text("utf-8-sig")
        assert [*filter(str.isalnum, essay.title + essay.text)] == [*filter(str.isalnum, written)]


def test_asap_imports_one_set_on_its_own_scale(tmp_path, corpora):
    study = init(tmp_path / "s", "en")
    load(study, corpora / "asap" / "asap_sets_1_2.tsv", "--set", 1)
    scores = [essay.human_score_on(study.config.scale) for essay in study.essays().values()]
    assert (len(scores), min(scores), max(scores)) == (1783, 1, 6)
