"""Names, class lines and teachers' marks reach no judge until the user has decided on them."""

import docx
import pytest

from probe_stats.collect.text.asides import asides, without_asides
from probe_stats.core.errors import Stopped
from probe_stats.study.bundle.withholding import public_copy
from probe_stats.study.corpus.clean import clean_corpus
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.plan import progress
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.register.register import check_registration, register
from probe_stats.study.scoring.score import score
from probe_stats.study.setup.init import init
from probe_stats.study.variants.perturb import Request, make_variants
from support import invoke
from support.essays import EN, ZH
from support.messages import refused
from support.studies import approve_all, essay_text, write_rows

SETTINGS = """\
format = 1
scale = { min = 0, max = 60 }
human_sd = 6
conditions = { template = { kind = "template" } }
judges = { sim = { provider = "simulated" } }
"""
NAMES = [
    "姓名：王小明",
    "班级：高一（3）班　姓名：王小明　学号：12",
    "高一(3)班 王小明",
    "王小明 高二12班",
    "九（2）班 李华 23号",
    "初三年级二班",
    "2023级5班 陈思远",
    "育才中学 高一3班 王小明",
    "市第一中学 王小明",
    "某市育才中学高三王小明",
    "王小明",
    "张 伟",
    "20230112 王小明",
    "王小明 20230112",
    "王小明（20230112）",
    "王小明 12号",
    "欧阳婉清",
    "文/王小明",
    "（指导老师：刘芳）",
    "Name: Ming Wang",
]
MARKS = [
    "52",
    "52分",
    "48/60",
    "得分：52",
    "得分52.5分",
    "18+17+15=50",
    "A+",
    "优",
    "已阅",
    "一类文",
    "评语：立意深刻。",
    "【教师点评】结尾自然。",
    "Score: 5",
]


@pytest.mark.parametrize("line", NAMES + MARKS)
def test_a_line_of_its_own_is_found_at_either_end_and_nothing_else_is_removed(line):
    kind = "name" if line in NAMES else "mark"
    for title, text in (
        ("谈积累", f"{line}\n{ZH}"),
        ("谈积累", f"{ZH}\n{line}"),
        (line, f"谈积累\n{ZH}"),
    ):
        assert {aside.kind for aside in asides(title, text)} == {kind}
        assert without_asides(title, text) == ("谈积累", ZH)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("谈积累（52分）", ZH),
        ("谈积累 高一3班 王小明", ZH),
        ("谈积累", ZH + "（得分：52）"),
        ("谈积累", ZH + "52分"),
        ("谈积累", ZH + "评语：结尾自然。"),
        ("谈积累", ZH + "\n——王小明"),
        ("谈积累", ZH + "\n夏令营学员 王小明"),
        ("谈积累", ZH.replace("反观现在，", "反观现在，【批注：过渡自然】")),
        ("谈积累", ZH.replace("\n反观", "\n【旁批】例子恰当。\n反观")),
        ("谈积累", ZH + "\n教师评语：\n写得很认真。\n继续努力！"),
        ("谈积累", ZH + "\n本文立意明确，论证充分，望继续努力。"),
    ],
    ids=range(11),
)
def test_words_inside_a_line_and_comments_of_several_lines_are_cut_out(title, text):
    assert without_asides(title, text) == ("谈积累", ZH)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("司马迁", ZH),
        ("我的高中", ZH),
        ("谈积累", f"不积跬步，无以至千里。\n——荀子\n{ZH}"),
        ("谈积累", f"1\n{ZH}\n尾声"),
        ("谈积累", f"那年，我在高一（3）班。\n{ZH}\n那次考试，我得了52分。"),
        ("谈积累", f"{ZH}\n老师说：分数不是一切。"),
        ("谈积累", f"{ZH}成绩优秀并不是一切。\n分数100也不是。"),
        ("", EN),
    ],
    ids=range(8),
)
def test_a_writers_own_words_are_left_alone(title, text):
    assert asides(title, text) == ()


def word_files(tmp_path):
    study, folder = init(tmp_path / "s", settings=SETTINGS), tmp_path / "class"
    folder.mkdir()
    for n, lines in enumerate(
        [["高一（3）班 王小明", "谈积累", "{}", "得分：52"], *[["谈积累", "{}"]] * 2]
    ):
        document = docx.Document()
        for line in "\n".join(lines).format(essay_text(n)).split("\n"):
            document.add_paragraph(line)
        document.save(folder / f"E{n}.docx")
    import_corpus(study, folder, publishable=True)
    return study, folder


def test_a_word_file_with_a_name_and_a_mark_is_held_back_until_they_are_removed(tmp_path):
    study, folder = word_files(tmp_path)
    make_variants(study, Request())
    score(study, pilot=True)
    assert {call.essay for call in read_receipts(study)} == {"E1", "E2"}
    assert any("corpus clean" in advice for advice in progress(study).next)
    with refused("clean-held"):
        freeze_corpus(study, keep_pilot=True)
    assert "E0: 得分：52" in invoke("corpus", "clean", "--study", study.root).stdout
    invoke("corpus", "clean", "--remove", "--study", study.root)
    assert import_corpus(study, folder, publishable=True).unchanged == 3
    assert (study.essays()["E0"].title, study.essays()["E0"].text) == ("谈积累", essay_text(0))
    assert len(freeze_corpus(study, keep_pilot=True).freeze.essays) == 3
    with public_copy(study) as (_, public):
        published = public.files["essays.jsonl"].decode()
    assert "王小明" not in published
    assert essay_text(0)[:20] in published


def test_what_is_kept_is_asked_about_again_only_with_a_new_text(tmp_path):
    study, folder = word_files(tmp_path)
    clean_corpus(study, "keep", ["E0"])
    import_corpus(study, folder)
    assert "得分：52" in study.sample()["E0"].text
    rows = [("E0", essay_text(0) + "\n评语：好。")]
    import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text"], rows), replace=True)
    assert "E0" not in study.sample()
    with refused("clean-unknown"):
        clean_corpus(study, "keep", ["E9"])


def test_a_sample_that_was_frozen_with_a_name_in_it_is_sent_to_nobody(tmp_path):
    study, _ = word_files(tmp_path)
    clean_corpus(study, "keep")
    freeze_corpus(study)
    make_variants(study, Request())
    register(approve_all(study))
    study.essay_log.append(study.essays()["E0"].model_copy(update={"asides_kept": False}))
    for step in (score, export_ratings):
        with pytest.raises(Stopped, match="E0"):
            step(study)
    assert read_receipts(study) == []
    clean_corpus(study, "keep")
    assert check_registration(study).number == 1
    assert score(study).tally.done == 18
