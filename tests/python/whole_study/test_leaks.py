"""A mark is planted in every input, and looked for in every output. The pupils are made up."""

import hashlib
import io
import json
import random
import re
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest

from probe_stats.collect.records import text_hash
from probe_stats.study.bundle.withholding import AS_THEY_ARE, public_copy
from probe_stats.study.folder.calls import call_log
from probe_stats.study.folder.config import FORMAT
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.review.export import export_review
from probe_stats.study.scoring.asap import read_asap
from probe_stats.study.setup.init import init
from support import ROOT, invoke
from support.loopback import Completion, Loopback, Raw, error
from support.rewriters import faithful
from support.scoring import edit
from support.simulated import ESSAYS
from support.studies import write_rows

WORKING_DATA = ("scores.csv", "teacher_ratings.csv")  # in results/, they have the user's own ids
PROGRAM = """import json, sys
print("model in", sys.argv[0], file=sys.stderr)
text = json.loads(sys.stdin.read())["text"]
print(json.dumps({"reason": sys.argv[0] + " " + text[:30], "score": 30 + len(text) % 9}))
"""


class Marks:
    """Each call gives a new mark, and notes the input that it is for."""

    def __init__(self, seed):
        self.draws, self.private, self.public = random.Random(seed), {}, {}

    def __call__(self, field, public=False):
        mark = "q" + "".join(self.draws.choices("bcdfghjkmnpqrstvwxz", k=9))
        (self.public if public else self.private)[mark] = field
        return mark


def inside(name, content):
    """A file's bytes, and those of every file in it, however deep."""
    yield name, content
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for part in archive.namelist():
                yield from inside(f"{name}/{part}", archive.read(part))
                yield name, part.encode()
    elif name.endswith(".xml"):  # Word may cut a word into runs
        yield name, re.sub(rb"<[^>]*>", b"", content)


def outputs(root):
    paths = [p for p in (root / "results").rglob("*") if p.is_file() and p.name not in WORKING_DATA]
    paths = [p for p in paths if not p.parent.name.startswith("before-deviation")]
    return [part for path in paths for part in inside(path.name, path.read_bytes())]


def found(secrets, files):
    return sorted(
        {
            (field, name)
            for secret, field in secrets.items()
            for name, content in files
            if secret.encode() in content or secret.encode("utf-16-be") in content
        }
    )


def judge(mark, model, asap):
    """It repeats what it reads, fails once with the account's address, and adds a field."""
    account, outage = mark("a gateway's field"), [mark("an error's body")]
    human = {essay.text: essay.human_score for essay in read_asap(asap, 2)}

    def reply(request):
        if outage:
            return error(503, message=f"{outage.pop()}@school.example is over its limit")
        shown = " ".join(re.findall(r"q[a-z]{9}", request.prompt))
        score = human.get(text := request.essays[0]) or 25 + int(text_hash(text)[:2], 16) % 20
        answer = Completion(json.dumps({"reason": shown, "score": score}))
        return Raw(200, answer.document(request, model) | {"user": account})

    return reply


def settings(root, mark, served, rewriter):
    program = root.parent / f"my {mark('the path of a program')}" / "judge.py"
    program.parent.mkdir()
    program.write_text(PROGRAM)
    lexicon = root.parent / f"{mark('the path of a lexicon')}.txt"
    lexicon.write_text("学习生活\n", "utf-8")
    sibling = init(root.parent / mark("shared_with")).root
    extra = {mark("a key of extra"): 1, "user": mark("extra"), "top_p": 0.9}
    served.url += "/" + mark("base_url")
    return f"""format = {FORMAT} # {mark("a comment")}
title = "{mark("title", public=True)}"
repeats = 1
drift_texts = 3
scale = {{ min = 0, max = 60 }}
budget = {{ shared_with = [{json.dumps(str(sibling))}] }}
text = {{ idiom_lexicon = {json.dumps(str(lexicon))} }}
gate = {{ held_out = 20, development = 10 }}
teachers = {{ count = 1, essays = 4, conditions = ["typos"] }}
[conditions]
expand = {{ kind = "length", ratio = 1.3 }}
typos = {{ kind = "typos", per_100 = 1 }}
off-topic = {{ kind = "off-topic", essays = 6 }}
[judges.{mark("a judge's name", public=True)}]
{served.settings(extra=extra, api_key_env=mark("api_key_env"))}
[judges.own]
provider = "command"
command = {json.dumps([sys.executable, "-S", str(program)])}
[rewriter]
{rewriter.settings(extra={"api_key": mark("the rewriter's extra")})}"""


def import_essays(run, home, mark):
    """Each essay has one of four histories. Returns the ids of those that may be published."""
    folder = home / mark("a folder's name")
    folder.mkdir()
    for n in range(3):
        text = mark("a withheld file") + ESSAYS["text"][n]
        (folder / f"{n:02}张{mark('a file name')}.txt").write_text(text, "utf-8")
    scores = [[path.stem, 30 + 5 * n] for n, path in enumerate(sorted(folder.iterdir()))]
    run(
        "corpus",
        "import",
        folder,
        "--scores",
        write_rows(home / "s.csv", ["id", "score"], scores, "utf-8-sig"),
    )

    def row(n, public):
        title, task, text = (mark(field, public) for field in ("a title", "a task", "an essay"))
        return [mark("an id"), title, task, text + ESSAYS["text"][n], mark.draws.randint(20, 55)]

    def table(rows, *flags):
        path = home / f"{mark('the name of a table')}.csv"
        header = ["essay", "title", "task", "text", "human_score"]
        run("corpus", "import", write_rows(path, header, rows), *flags)

    opened = [row(n, True) for n in range(3, mark.draws.randint(6, 8))]
    withdrawn = [row(n, False) for n in range(8, 11)]
    first = [[*r[:3], mark("an earlier text") + r[3], r[4]] for r in opened]
    table([*first, *withdrawn], "--publishable", "--source", mark("an earlier source"))
    source = mark("source", public=True)
    table([*opened, *withdrawn], "--publishable", "--replace", "--source", source)
    return opened, lambda: table(withdrawn)


@pytest.fixture(scope="module", params=[2])
def planted(request, tmp_path_factory, asap):
    mark, home = Marks(request.param), tmp_path_factory.mktemp("planted")
    root, returned = home / mark("the study's folder"), home / "returned.csv"
    model = f"C:\\Users\\{mark('the path of a model')} x\\served.gguf"
    with Loopback(judge(mark, model, asap)) as served, Loopback(faithful) as rewriter:
        served.model = model
        config = init(root, settings=settings(root, mark, served, rewriter)).config
        env = {j.api_key_env: mark("the API key") for j in config.judges.values() if j.api_key_env}

        def run(*arguments):
            return invoke(*arguments, "--study", root, env=env)

        def review(decide):
            codes = export_review(StudyFolder(root)).variants
            rows = [[code, decide(n), mark("a reviewer's note")] for n, code in enumerate(codes)]
            write_rows(returned, ["code", "decision", "note"], rows)
            run("review", "import", returned, "--reviewer", mark("a reviewer"))

        opened, withdraw = import_essays(run, home, mark)
        (root / "prompts" / f"{mark('a stray file')}.txt").write_text(mark("its text"))
        run("corpus", "freeze", "--n", 7 + len(opened) - 2, "--reserve", 1)
        run("perturb")
        review(lambda n: "approve" if n % 3 else "reject")
        run("perturb", "--redo")
        review(lambda n: "approve")
        run("register")
        old = next(m for m, field in mark.private.items() if field == "extra")
        study = edit(StudyFolder(root), old, mark("extra, amended"))
        name, *_, text, score = next(r for r in opened if r[0] in study.freeze().essays)
        write_rows(returned, ["essay", "text", "human_score"], [[name, text, score + 1]])
        run("corpus", "import", returned, "--publishable")
        run("corpus", "freeze")
        why = f"{mark('a reason', public=True)} {name} {home / mark('a path in a reason') / 'x'}"
        run("register", "--amend", why)
        run("gate", asap)
        run("score", "--allow-commands")
    forms = export_ratings(StudyFolder(root)).forms
    rows = [
        [c, mark.draws.randint(30, 50), mark("a teacher's note")] for f in forms for c in f.versions
    ]
    run("rate", "import", write_rows(returned, ["code", "score", "note"], rows))
    withdraw()
    for path in root.glob("*.jsonl"):
        later = json.dumps(mark(f"a later field of {path.name}")).encode()
        content = path.read_bytes().replace(b'{"at"', b'{"later":%b,"at"' % later)
        path.write_bytes(content.replace(b'"details":{', b'"details":{"later":%b,' % later))
    said = run("bundle").stderr
    return SimpleNamespace(root=root, mark=mark, said=said, opened=opened, files=outputs(root))


def test_no_private_mark_is_in_any_output(planted):
    home = [(p.name, str(p).encode() + p.read_bytes()) for p in planted.root.parent.rglob("*.*")]
    unplanted = set(planted.mark.private.values()) - {
        f for f, _ in found(planted.mark.private, home)
    }
    assert unplanted == {"the API key"}
    assert found(planted.mark.private | {str(planted.root.parent): "a path"}, planted.files) == []


def test_no_hash_lets_a_guess_be_tested(planted):
    """Of a mark, of a text that differs from a published one by a mark, or of an id with those."""
    study = StudyFolder(planted.root)
    hashes = {hashlib.sha256(m.encode()).hexdigest(): f for m, f in planted.mark.private.items()}
    current = {essay.text for essay in study.essays().values()}
    hashes |= {text_hash(e.text): "earlier" for e in study.essay_log if e.text not in current}
    hashes |= {
        e.heading: "a heading" for e in study.essays().values() if e.title and not e.publishable
    }
    for call in call_log(study):
        if call.purpose != "preflight":
            hashes[call.key.rpartition("/")[2]] = "a call's key"
        if call.failure:
            hashes[text_hash(call.body)] = "an error's body"
    for made in json.loads((planted.root / "registration.json").read_bytes())["registrations"]:
        own = made["design"]["essays"].items()
        hashes |= {
            h: "a title" for name, h in own if study.essays()[name].title in planted.mark.private
        }
    for named in json.loads((planted.root / "names.json").read_bytes())["names"]:
        hashes |= {named["address"]: "an address"} if named["address"] else {}
    assert found({digest[:8]: what for digest, what in hashes.items()}, planted.files) == []


def test_what_may_be_published_is_there_and_was_shown_first(planted):
    assert {field for field, _ in found(planted.mark.public, planted.files)} == {
        *planted.mark.public.values()
    }
    for mark, field in planted.mark.public.items():
        assert mark in planted.said or field in ("a title", "a task", "an essay")
    assert all(row[0] in planted.said for row in planted.opened)
    calls = next(content for name, content in planted.files if name.endswith("/calls.jsonl"))
    bodies = "".join(json.loads(line)["body"] for line in calls.splitlines())
    assert "served.gguf" in bodies
    assert any(row[3][:10] in bodies for row in planted.opened)


def test_the_codes_do_not_follow_the_ids_and_their_key_stays_home(planted):
    key = (planted.root / "private" / "essay_codes.csv").read_text("utf-8-sig").split()[1:]
    codes = dict(line.split(",") for line in key)
    assert [codes[name] for name in sorted(codes)] != sorted(codes.values())
    with zipfile.ZipFile(planted.root / "results" / "bundle.zip") as archive:
        essays = {e["essay"]: e for e in map(json.loads, archive.open("essays.jsonl"))}
    assert list(essays) == sorted(codes.values())
    for name, essay in StudyFolder(planted.root).essays().items():
        assert text_hash(essays[codes[name]]["text"]) == text_hash(essay.text)
    secret = json.loads((planted.root / "private" / "publication_key.json").read_bytes())["secret"]
    assert found({secret: "the secret"}, planted.files) == []


def test_the_bundle_verifies_compares_and_opens_as_a_study(planted, tmp_path):
    bundle = planted.root / "results" / "bundle.zip"
    verified = json.loads(invoke("verify", bundle, "--format", "json").stdout)
    assert verified["replies"] > 0 < verified["replies_withheld"]
    shutil.unpack_archive(bundle, tmp_path)
    ours, theirs = (
        {s["name"]: s["state"] for s in json.loads(said.stdout)["steps"] if s["name"] != "report"}
        for root in (planted.root, tmp_path)
        for said in [invoke("status", "--study", root, "--format", "json")]
    )
    assert theirs == ours
    with public_copy(StudyFolder(tmp_path)) as (again, _):
        assert again.essays() == StudyFolder(tmp_path).essays()
    compared = json.loads(invoke("compare", bundle, planted.root, "--format", "json").stdout)
    assert all(row["n_shared"] == row["n_a"] > 0 for row in compared["differences"])


def test_every_field_of_a_record_is_published_treated_or_known_to_stay_home(finished):
    """A new field that the analysis needs must be listed, or the report would not see it."""
    with public_copy(StudyFolder(finished.root)) as (_, public):
        lines = [own for name, own in public.files.items() if name.endswith(".jsonl")]
    written = {field for own in lines for line in own.splitlines() for field in json.loads(line)}
    written |= json.loads(public.files["freeze.json"]).keys()
    fields = {field for record in AS_THEY_ARE for field in record.model_fields}
    at_home = {"note", "problems", "answered_at", "history", "removed", "planned_with"}
    assert fields - written - {"changes", "kind"} <= at_home


@pytest.mark.parametrize(
    "released", sorted(ROOT.glob("tests/formats/*/study")), ids=lambda p: p.parent.name
)
def test_a_study_of_a_release_gets_the_same_protection(released, tmp_path):
    study = StudyFolder(shutil.copytree(released, tmp_path / "study"))
    essays = study.essays().values()
    secrets = {f'"{e.essay}': "an id" for e in essays if not e.essay.startswith("anon")}
    secrets |= {e.source: "a source" for e in essays if e.source and not e.source_given}
    with public_copy(study) as (_, public):
        assert secrets
        assert found(secrets | {"127.0.0.1": "an address"}, public.files.items()) == []
