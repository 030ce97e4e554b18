"""Small studies for the steps that people take part in. The essays are random characters."""

import csv
import random

import openpyxl

from probe_stats.collect.records import now
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.setup.init import init
from probe_stats.study.variants.measure import measured_variant

SETTINGS = """\
format = 1
scale = { min = 0, max = 60 }
budget = { cap = 200 }

[conditions]
expand = { kind = "length", ratio = 1.3 }
compress = { kind = "length", ratio = 0.7 }

[judges.local]
provider = "openai-compatible"
base_url = "http://127.0.0.1:9/v1"
model = "first-model"
price = { input = 2, output = 8 }
concurrency = 8
"""
HOSTILE = "=1+1 </script><script>document.title='run'</script> <b>&amp; \\input{x} {{ 7*7 }}"
_CHARACTERS = (
    "学习生活读书思考坚持努力时间社会文化理想青春责任勇气选择成长道路未来世界问题方法我们因为所以"
)


def essay_text(seed, length=200):
    """Two paragraphs of sentences of ten characters each, the full stop included."""
    draw = random.Random(seed)
    sentences = ["".join(draw.choices(_CHARACTERS, k=9)) + "。" for _ in range(length // 10)]
    return "".join(sentences[:5]) + "\n" + "".join(sentences[5:])


def write_rows(path, header, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *rows] if header else rows)
    return path


def study_with_essays(root, n=6, scores=None, title="论坚持", opening=""):
    study = init(root / "研究 1", settings=SETTINGS)
    scores = scores or [20 + i % 37 for i in range(n)]
    rows = [(f"essay-{i:03}", title, opening + essay_text(i), s) for i, s in enumerate(scores)]
    header = ["essay", "title", "text", "human_score"]
    path = write_rows(root / "essays.csv", header, rows)
    # Such low scores are taken only with a scale, and the tests are of scores that have none.
    read = import_corpus(study, path, human_scale=(0, 60), record=False).essays
    study.essay_log.append(*(e.model_copy(update={"human_scale": None, "at": now()}) for e in read))
    return study


def add_variant(study, essay, condition, text):
    variant = measured_variant(study, study.essays()[essay], condition, text, "import")
    study.variant_log.append(variant)
    return variant


def study_with_variants(root, n=6, **essays):
    study = study_with_essays(root, n, **essays)
    freeze_corpus(study)
    step = round(0.3 * len(study.essays()["essay-000"].text) / 10) * 10
    study.variant_log.append(
        *(
            measured_variant(study, essay, condition, text, "import")
            for name, essay in study.sample().items()
            for condition, text in (
                ("expand", essay.text + essay_text(name, step).replace("\n", "")),
                ("compress", essay.text[:-step]),
            )
        )
    )
    return study


def approve_all(study):
    rows = [(code, "approve") for code in export_review(study).variants]
    path = write_rows(study.forms / "approved.csv", ["code", "decision"], rows)
    import_review(study, path, model_labelled=True)
    return study


def edit_file(study, name, old, new):
    """Change one of the study's files as a user would, and open the study again."""
    path = study.root / name
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return StudyFolder(study.root)


def fill_workbook(path, answers):
    """Type into a form's workbook. `answers` holds, by code, the values by column heading."""
    book = openpyxl.load_workbook(path)
    rows = {row[0].value: row for row in book.active.iter_rows()}
    headings = [cell.value for cell in rows.get("编号") or rows["Code"]]
    for code, values in answers.items():
        for heading, value in values.items():
            rows[code][headings.index(heading)].value = value
    book.save(path)
    return path


def workbook_cells(path):
    rows = openpyxl.load_workbook(path).active.iter_rows()
    return [cell for row in rows for cell in row if cell.value is not None]
