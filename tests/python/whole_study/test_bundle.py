import hashlib
import io
import json
import re
import subprocess
import zipfile

import pytest
from click.testing import CliRunner

from probe_stats.cli import cli
from probe_stats.collect.records import is_withheld, withhold
from probe_stats.core.messages import Message
from probe_stats.core.r.install import find_r
from probe_stats.core.resources import DATA
from probe_stats.core.tables import write_csv
from probe_stats.study.bundle import unpack
from probe_stats.study.bundle.withholding import public_copy
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.variants.import_variants import import_variants
from support import invoke
from support.messages import said
from support.rehearsal import table
from support.simulated import scored_study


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


def invented(problem, file, figures):
    return said("verify-interval", problem, file=file) and re.search(f" {figures}", problem)


@pytest.mark.usefixtures("stored_findings")
def test_a_bundle_verifies_and_counts_the_replies_that_it_withholds(finished):
    result = invoke("verify", finished.root / "results" / "bundle.zip", "--format", "json").stdout
    asked = sum(len(finished.servers[name].requests) for name in ("stand-in-a", "stand-in-b"))
    expected = {"verified": True, "coded": True, "replies": 0, "replies_withheld": asked}
    assert json.loads(result) | expected == json.loads(result)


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
    assert withhold(study.essays()["E01"].text) in packed
    assert not re.search(r"(?<![\w+/])E01(?![\w+/])", packed)  # but in base64


def readable_records(root):
    return "".join(path.read_text("utf-8") for path in [root / "study.toml", *root.glob("*.jsonl")])


def test_publishable_texts_and_their_replies_go_in_whole_until_they_are_withdrawn(copy):
    essays, study = DATA / "sample" / "essays.csv", StudyFolder(copy)
    invoke("corpus", "import", essays, "--publishable", "--study", copy)
    bodies = {call.id: call.body for call in read_receipts(study)}
    with public_copy(study) as (public, _):
        assert {v.text for v in public.versions()} == {v.text for v in study.versions()}
        for call in read_receipts(public):
            assert (call.body == bodies[call.id]) == (call.purpose in ("score", "drift"))
    assert said("corpus-withdrawn", invoke("corpus", "import", essays, "--study", copy).stderr)
    with public_copy(study) as (public, _):
        assert all(is_withheld(version.text) for version in public.versions())
        assert all(is_withheld(call.body) for call in read_receipts(public))


@pytest.mark.usefixtures("stored_findings")
def test_in_a_terminal_the_zip_is_written_only_after_a_yes(copy, monkeypatch):
    monkeypatch.setattr("probe_stats.cli.steps._is_watched", lambda: True)
    command = ["bundle", "--study", str(copy), "--out", str(copy / "b.zip")]
    refused = CliRunner().invoke(cli, command, input="n\n")
    assert refused.exit_code != 0
    assert refused.stderr.index("stand-in-a") < refused.stderr.index("[Y/n]")
    assert not (copy / "b.zip").exists()


def test_a_key_in_a_prompt_stops_the_bundle(copy):
    (copy / "prompts" / "checklist.en.md").write_text("sk-0123456789")
    invoke("register", "--amend", "notes", "--study", copy)
    env = {"DEEPSEEK_API_KEY": "sk-0123456789"}
    output = invoke("bundle", "--study", copy, "--out", copy / "b.zip", env=env, status=4).output
    assert "prompts/checklist.en.md" in output
    assert "sk-0123456789" not in output
    assert not (copy / "b.zip").exists()


def test_plain_r_gives_the_published_effects(unpacked):
    command = [find_r().with_stem("Rscript"), unpacked / "results" / "replicate.R"]
    subprocess.run(command, check=True, capture_output=True)
    ours, plain = (
        {(r["judge"], r["condition"]): float(r["ci_low"]) for r in table(unpacked, name)}
        for name in ("effects", "replicate_effects")
    )
    assert plain == pytest.approx(ours)
    (unpacked / "results" / "~$report.docx").touch()  # the report is open in Word
    assert unpack.check_files(unpacked)[1] == []


def test_a_withheld_text_is_neither_scored_nor_imported_as_a_variant(tmp_path):
    study = scored_study(tmp_path / "study", '[judges.x]\nprovider = "word-count"')
    with public_copy(study) as (public, _):
        refusal = invoke("score", "--pilot", "--on-sample", "--study", public.root, status=4)
        assert said("bundle-cannot-score", refusal.stderr)
        variant = next(iter(public.variants().values()))
    rows = [[next(iter(study.sample())), variant.condition, variant.text]]
    write_csv(path := tmp_path / "variants.csv", ["essay", "condition", "text"], rows)
    assert import_variants(study, path, replace=True).added == []


@pytest.mark.usefixtures("stored_findings")
def test_an_edited_word_file_is_kept_and_not_published(copy):
    results = copy / "results"
    (results / "report.docx").write_bytes(b"my discussion")
    assert said("analyze-kept", invoke("bundle", "--study", copy).stderr, file="report.docx")
    assert [path.read_bytes() for path in results.glob("*-kept-*")] == [b"my discussion"]
    with zipfile.ZipFile(results / "bundle.zip") as archive:
        assert b"my discussion" not in map(archive.read, archive.namelist())


def test_changed_missing_and_added_files_are_named_and_no_code_is_run(unpacked, tmp_path):
    (unpacked / "results" / "replicate.R").write_text(f'file.create("{tmp_path}/ran")')
    (unpacked / ".Rprofile").write_text(f'file.create("{tmp_path}/ran")')
    (unpacked / "README.txt").unlink()
    assert problems(unpacked) == [
        Message("verify-file-missing", file="README.txt"),
        Message("verify-file-changed", file="results/replicate.R"),
        Message("verify-file-added", file=".Rprofile"),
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
    assert said(
        "verify-cell",
        effect,
        file="effects.csv",
        row="stand-in-a / expand",
        column="ci_low",
        was=9.5,
    )
    assert said("verify-cell", verdict, column="verdict", was="supported", now="refuted")
    assert invented(page, "report.html", r"9\.")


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
    workbook, word = problems(unpacked)
    assert invented(word, "report.docx", r"12, 9\..*#1")
    assert invented(workbook, "tables.xlsx", "120, .*!A3")


def test_a_forged_headline_and_a_forged_p_value_in_word_are_named(unpacked):
    forge(unpacked, "results/report.html", lambda t: re.sub(r"(少得 )\d", r"\g<1>9", t, count=1))
    repack(
        unpacked,
        "results/report.docx",
        "word/document.xml",
        lambda text: re.sub(r">0\.\d{3}<", ">0.777<", text, count=1),
    )
    page, word = problems(unpacked)
    assert invented(page, "report.html", r"9\.")
    assert invented(word, "report.docx", ".*0.777")


def test_a_forged_score_is_caught_by_its_probabilities_and_a_rule_by_the_registration(unpacked):
    first = r'("purpose":"score".*?"score":)\d\d\.0,"probabilities":null'  # not a drift check's
    forged = r'\g<1>60.0,"probabilities":{"30":0.5,"31":0.5}'
    forge(unpacked, "calls.jsonl", lambda t: re.sub(first, forged, t, count=1))
    forge(
        unpacked, "study.toml", lambda t: t.replace("[hypotheses]", "[hypotheses]\ntypo_ratio = 1")
    )
    found = "\n".join(problems(unpacked))
    assert said("verify-misread", found)
    for sign in ("hypotheses.typo_ratio", "scores.csv", "effects.csv"):
        assert sign in found


def test_the_problems_are_shown_in_chinese_but_json_stays_english(unpacked):
    (unpacked / "README.txt").unlink()
    chinese = {"env": {"PROBE_STATS_LANGUAGE": "zh"}, "status": 4}
    shown = invoke("verify", unpacked, **chinese).stdout
    assert said("verify-file-missing", shown, "zh", file="README.txt")
    assert said("verify-failed", shown, "zh", n=1)
    shown = invoke("verify", unpacked, "--format", "json", **chinese).stdout
    assert json.loads(shown)["problems"] == [Message("verify-file-missing", file="README.txt")]


def test_a_damaged_record_is_a_finding_and_no_crash(unpacked):
    forge(unpacked, "variants.jsonl", lambda text: "{}\n" + text)
    problem = problems(unpacked)[0]
    assert said("verify-cannot-refit", problem)
    cause = Message("file-bad-record", name="variants.jsonl", line=1, why="essay: Field required")
    assert cause.splitlines()[0] in problem


@pytest.mark.parametrize("name", ["../escaped", "/tmp/escaped", "a/../../escaped", "C:\\escaped"])
def test_a_path_cannot_leave_the_bundle(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr(name, "x")
    shown = invoke("verify", tmp_path / "b.zip", status=2).stderr
    assert said("verify-path-outside", shown)
    assert not said("verify-bad-zip", shown)


def test_what_is_no_bundle_or_too_large_is_refused(finished, tmp_path, monkeypatch):
    whole = finished.root / "results" / "bundle.zip"
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:5000])
    assert said("verify-bad-zip", invoke("verify", tmp_path / "cut.zip", status=2).stderr)
    assert said("verify-no-bundle", invoke("verify", tmp_path, status=2).stderr)
    assert said("verify-no-file", invoke("verify", tmp_path / "none.zip", status=2).stderr)
    monkeypatch.setattr(unpack, "MAX_UNPACKED_BYTES", 1000)
    assert said("verify-too-large", invoke("verify", whole, status=2).stderr)
