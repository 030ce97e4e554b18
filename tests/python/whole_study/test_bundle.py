import hashlib
import io
import json
import re
import shutil
import subprocess
import zipfile

import pytest

from probe_stats.steps.publish import unpack
from probe_stats.steps.publish.withholding import Withholder
from probe_stats.study.calls import Call
from probe_stats.study.folder import StudyFolder
from probe_stats.study.records import withhold
from support import invoke
from support.rehearsal import table


@pytest.fixture
def unpacked(finished, tmp_path):
    shutil.unpack_archive(finished.root / "results" / "bundle.zip", tmp_path / "unpacked")
    return tmp_path / "unpacked"


def contents(path):
    if path.suffix not in (".docx", ".xlsx"):
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        parts = [name for name in archive.namelist() if name.endswith(".xml")]
        return "".join(archive.read(name).decode() for name in parts)


def readable(root):
    """Every file's text, with JSON's escapes undone however deep they lie."""
    paths = [p for p in root.rglob("*") if p.is_file() and p.suffix not in (".png", ".pdf")]
    text = "\n".join(map(contents, paths))
    return re.sub(r"\\+u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), text)


def forge(root, name, change):
    """Edit a file and update its checksum, as a careful forger would."""
    before = (root / name).read_bytes()
    after = change(before.decode()).encode()
    assert after != before
    (root / name).write_bytes(after)
    old, new = (hashlib.sha256(data).hexdigest() for data in (before, after))
    (root / "SHA256SUMS").write_text((root / "SHA256SUMS").read_text().replace(old, new))


def problems(path):
    return json.loads(invoke("verify", path, "--format", "json", status=4).stdout)["problems"]


def test_a_bundle_verifies_with_every_reply_parsed_again(finished):
    result = invoke("verify", finished.root / "results" / "bundle.zip", "--format", "json").stdout
    asked = sum(len(finished.servers[name].requests) for name in ("stand-in-a", "stand-in-b"))
    assert json.loads(result) | {
        "verified": True,
        "replies": asked,
        "replies_withheld": 0,
    } == json.loads(result)


def test_no_private_text_name_or_key_is_in_it(finished, unpacked):
    study, packed = StudyFolder(finished.root), readable(unpacked)
    hanzi = re.sub(r"[^一-鿿]", "", packed)
    for version in study.versions():
        text = re.sub(r"[^一-鿿]", "", version.text)
        assert not any(text[i : i + 9] in hanzi for i in range(len(text) - 8))
    gate_texts = [request.essays[0] for request in finished.servers["stand-in-a"].requests[:20]]
    assert not any(text[:60] in packed for text in gate_texts)
    for secret in ("某甲", "某乙", "某丙", "sk-pasted"):
        assert secret in readable_records(finished.root)
        assert secret not in packed
    assert not (unpacked / "private").exists()
    assert StudyFolder(unpacked).essays()["E01"].text == withhold(study.essays()["E01"].text)


def readable_records(root):
    return "".join(path.read_text("utf-8") for path in [root / "study.toml", *root.glob("*.jsonl")])


def test_publishable_texts_and_their_replies_go_in_whole_but_the_gates_never(copy):
    study = StudyFolder(copy)
    study.essay_log.append(*(e.model_copy(update={"publishable": True}) for e in study.essay_log))
    records = Withholder(study).records()
    assert list(records["variants.jsonl"]) == list(study.variant_log)
    for call in records["calls.jsonl"]:
        assert ("withheld" in call.model_dump_json()) == (call.purpose == "gate")


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        (lambda q: json.dumps({"reason": q, "score": 40}), True),
        (
            lambda q: json.dumps({"reason": f"{q[:4]}\n{q[4:8]}", "score": 40}, ensure_ascii=False),
            True,
        ),
        (lambda q: f"文中写道：{q}\n总分：40", True),
        (None, False),
    ],
)
def test_a_quotation_is_withheld_however_the_reply_holds_it(finished, content, kept):
    study = StudyFolder(finished.root)
    call = next(
        c
        for c in map(Call.model_validate_json, (finished.root / "calls.jsonl").open("rb"))
        if (c.purpose, c.essay, c.condition) == ("score", "E01", "original")
    )
    quote = "竹子在最初几年几乎不见长高"
    body = f"<html>{quote}</html>"
    if content:
        body = json.dumps(
            {"choices": [{"message": {"content": content(quote)}, "finish_reason": "stop"}]}
        )
    packed = Withholder(study)._call(call.model_copy(update={"body": body})).body
    assert "7af9" not in packed  # 竹
    assert "竹" not in packed
    assert ("choices" in packed) == kept


def test_a_key_in_a_prompt_stops_the_bundle(copy):
    (copy / "prompts" / "notes.txt").write_text("sk-0123456789")
    invoke("register", "--amend", "notes", "--study", copy)
    env = {"DEEPSEEK_API_KEY": "sk-0123456789"}
    output = invoke("bundle", "--study", copy, "--out", copy / "b.zip", env=env, status=4).output
    assert "prompts/notes.txt" in output
    assert "sk-0123456789" not in output
    assert not (copy / "b.zip").exists()


def test_plain_r_gives_the_published_effects(unpacked):
    subprocess.run(
        ["Rscript", unpacked / "results" / "replicate.R"], check=True, capture_output=True
    )
    ours, plain = (
        {(r["judge"], r["condition"]): float(r["ci_low"]) for r in table(unpacked, name)}
        for name in ("effects", "replicate_effects")
    )
    assert plain == pytest.approx(ours)


def test_changed_missing_and_added_files_are_named_and_no_code_is_run(unpacked, tmp_path):
    (unpacked / "results" / "replicate.R").write_text(f'file.create("{tmp_path}/ran")')
    (unpacked / ".Rprofile").write_text(f'file.create("{tmp_path}/ran")')
    (unpacked / "README.txt").unlink()
    assert problems(unpacked) == [
        "README.txt is missing.",
        "results/replicate.R has changed.",
        ".Rprofile was added.",
    ]
    assert not (tmp_path / "ran").exists()


def test_forged_figures_are_named_though_the_checksums_match(unpacked):
    row = table(unpacked, "effects")[0]
    forge(unpacked, "results/effects.csv", lambda t: t.replace(row["ci_low"], "9.5", 1))
    forge(unpacked, "results/hypotheses.csv", lambda t: t.replace(",refuted,", ",supported,", 1))
    forge(
        unpacked, "results/report.html", lambda t: re.sub(r'(figure">)\+\d', r"\g<1>+9", t, count=1)
    )
    effect, verdict, page = problems(unpacked)
    assert "effects.csv, stand-in-a / expand: ci_low is published as 9.5" in effect
    assert "verdict is published as supported, but recomputed as refuted" in verdict
    assert "report.html shows 9." in page


def repack(root, name, part, change):
    """Edit one part of a Word file or a workbook, and update the file's checksum."""
    before, buffer = (root / name).read_bytes(), io.BytesIO()
    with zipfile.ZipFile(root / name) as old, zipfile.ZipFile(buffer, "w") as new:
        for own in old.namelist():
            new.writestr(own, change(old.read(own).decode()) if own == part else old.read(own))
    (root / name).write_bytes(buffer.getvalue())
    was, now = (hashlib.sha256(data).hexdigest() for data in (before, buffer.getvalue()))
    (root / "SHA256SUMS").write_text((root / "SHA256SUMS").read_text().replace(was, now))


def test_forged_figures_in_the_word_file_and_the_workbook_are_named(unpacked):
    assert len([*(unpacked / "results" / "figures").glob("*.pdf")]) > 3
    repack(
        unpacked,
        "results/report.docx",
        "word/document.xml",
        lambda text: re.sub(r">\+\d(\.\d+ \[)", r">+9\1", text, count=1),
    )
    repack(
        unpacked,
        "results/tables.xlsx",
        "xl/worksheets/sheet1.xml",
        lambda text: re.sub(r'(r="C3"[^>]*><v>)\d+', r"\g<1>120", text),
    )
    word, workbook = problems(unpacked)
    assert re.search(r"report.docx shows 12, 9\..*#1", word)
    assert re.search("tables.xlsx shows 120, .*!A3", workbook)


def test_a_forged_headline_and_a_forged_p_value_in_word_are_named(unpacked):
    forge(unpacked, "results/report.html", lambda t: re.sub(r"(少得 )\d", r"\g<1>9", t, count=1))
    repack(
        unpacked,
        "results/report.docx",
        "word/document.xml",
        lambda text: re.sub(r">0\.\d{3}<", ">0.777<", text, count=1),
    )
    page, word = problems(unpacked)
    assert "report.html shows 9." in page
    assert re.search("report.docx shows .*0.777", word)


def test_a_forged_score_is_caught_by_its_raw_reply_and_a_forged_rule_by_the_registration(unpacked):
    first_score = r'("purpose":"score".*?"score":)\d\d\.0'  # not a drift check's
    forge(unpacked, "calls.jsonl", lambda t: re.sub(first_score, r"\g<1>60.0", t, count=1))
    forge(
        unpacked, "study.toml", lambda t: t.replace("[hypotheses]", "[hypotheses]\ntypo_ratio = 1")
    )
    found = "\n".join(problems(unpacked))
    for sign in ("the raw reply of call", "hypotheses.typo_ratio", "scores.csv", "effects.csv"):
        assert sign in found


def test_the_problems_are_shown_in_chinese_but_json_stays_english(unpacked):
    (unpacked / "README.txt").unlink()
    chinese = {"env": {"PROBE_STATS_LANGUAGE": "zh"}, "status": 4}
    assert "缺少 README.txt。\n验证未通过" in invoke("verify", unpacked, **chinese).stdout
    said = invoke("verify", unpacked, "--format", "json", **chinese).stdout
    assert json.loads(said)["problems"] == ["README.txt is missing."]


def test_a_damaged_record_is_a_finding_and_no_crash(unpacked):
    forge(unpacked, "variants.jsonl", lambda text: "{}\n" + text)
    assert "variants.jsonl, line 1" in problems(unpacked)[0]


@pytest.mark.parametrize("name", ["../escaped", "/tmp/escaped", "a/../../escaped", "C:\\escaped"])
def test_a_path_cannot_leave_the_bundle(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr(name, "x")
    said = invoke("verify", tmp_path / "b.zip", status=2).stderr
    assert "points outside" in said
    assert "not a complete zip" not in said


def test_what_is_no_bundle_or_too_large_is_refused(finished, tmp_path, monkeypatch):
    whole = finished.root / "results" / "bundle.zip"
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:5000])
    assert "not a complete zip" in invoke("verify", tmp_path / "cut.zip", status=2).stderr
    assert "not a probe-stats bundle" in invoke("verify", tmp_path, status=2).stderr
    assert "no file" in invoke("verify", tmp_path / "none.zip", status=2).stderr
    monkeypatch.setattr(unpack, "MAX_UNPACKED_BYTES", 1000)
    assert "over the limit" in invoke("verify", whole, status=2).stderr
