"""A whole study through the commands, with loopback stand-ins whose effects are planted.

The stand-ins know each text's essay and condition from the study's raw files, so the truth owes
nothing to the code under test.
"""

import csv
import json
import random
import re
import threading
from collections import Counter, defaultdict
from contextlib import ExitStack
from statistics import fmean

from probe_stats.core.tables import write_csv
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.review.export import export_review
from support.loopback import Loopback
from support.rewriters import faithful
from support.scoring import recorded

# In sixtieths of the scale.
EFFECTS = {
    "stand-in-a": {"expand": 3, "compress": -5, "idioms": 2, "template": 0, "typos": -4},
    "stand-in-b": {"expand": 2, "compress": -3, "idioms": 0, "template": 1, "typos": -2},
    "teachers": {"expand": 0, "compress": -1, "idioms": 0, "template": -1, "typos": -1},
}
WIN_RATES = {"expand": 0.8, "compress": 0.15, "idioms": 0.65, "template": 0.5, "typos": 0.25}
WIN_RATES |= {"shuffle": 0.1, "off-topic": 0.1, "layout": 0.5}
FIRST_BONUS = 0.1
JUDGES = ("stand-in-a", "stand-in-b")
CONTROLS = {"shuffle": -12, "off-topic": -16, "layout": 0}
_PART = {"connectives": "idioms", "spelling": "typos"}
_WORDS = """people really believe their school library should receive different books because
friends would definitely enjoy reading something interesting every weekend until tomorrow"""


def small_asap(folder):
    """Word salad in the layout of ASAP's file."""
    draws, lines = random.Random(1), ["essay_id\tessay_set\tessay\tdomain1_score"]
    for n in range(48):
        sentences = (
            " ".join(draws.choices(_WORDS.split(), k=12)).capitalize() + "." for _ in range(9)
        )
        lines.append(f"{7000 + n}\t2\t{' '.join(sentences)}\t{n % 6 + 1}")
    path = folder / "asap.tsv"
    path.write_text("\n".join(lines))
    return path


def part(condition):
    name = condition.partition("@")[0]
    return _PART.get(name, name)


def table(root, name):
    with (root / "results" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _key(text):
    return "".join(filter(str.isalnum, text))


class Rehearsal:
    """`command(*arguments, status=0)` runs probe-stats. With `blind`, judges guess at the gate."""

    def __init__(self, root, command, asap, blind=False):
        self.root, self.asap, self.blind, self._command = root, asap, blind, command
        with asap.open(encoding="utf-8", errors="replace", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t")
            self._human = {_key(r["essay"]): int(r["domain1_score"]) for r in rows}
        self._versions, self._asked, self._lock = {}, Counter(), threading.Lock()
        self._scale, self._controls, self._learnt = (0, 60), {}, 0
        self._given = defaultdict(list)  # by judge, essay and condition

    def __enter__(self):
        self._stack = ExitStack()
        replies = {name: lambda request, name=name: self._reply(name, request) for name in JUDGES}
        replies["rewriter"] = faithful
        self.servers = {k: self._stack.enter_context(Loopback(v)) for k, v in replies.items()}
        return self

    def __exit__(self, *_):
        self._stack.close()

    def __call__(self, *arguments, status=0):
        return self._command(*arguments, "--study", self.root, status=status)

    def start(self, top="", more=""):
        self._command("init", self.root)
        path = self.root / "study.toml"
        tables = [f"[judges.{name}]\n{self.servers[name].settings()}" for name in JUDGES]
        tables.append(f"[rewriter]\n{self.servers['rewriter'].settings()}")
        path.write_text("\n".join([top, path.read_text("utf-8"), *tables, more]), "utf-8")

    def approve_all(self, reviewer="a script", spot_check=None):
        returned = self.root / "forms" / "returned.csv"
        codes = export_review(StudyFolder(self.root), spot_check=spot_check).variants
        write_csv(returned, ["code", "decision"], [[code, "approve"] for code in codes])
        self("review", "import", returned, "--model-labelled", "--reviewer", reviewer)
        self.learn()

    def rate_all(self, note=""):
        returned = self.root / "forms" / "rated.csv"
        rows = [
            [code, self._score("teachers", v.essay.essay, v.condition, form.teacher), note]
            for form in export_ratings(StudyFolder(self.root)).forms
            for code, v in form.versions.items()
        ]
        write_csv(returned, ["code", "score", "note"], rows)
        self("rate", "import", returned, "--model-labelled")

    def planted(self, judge, condition):
        """The true effect in points, or the true win rate."""
        if StudyFolder(self.root).config.scoring == "pairwise":
            return WIN_RATES[part(condition)]
        names = JUDGES if judge == "pooled" else [judge if judge in JUDGES else "teachers"]
        return fmean((EFFECTS[name] | CONTROLS)[part(condition)] for name in names) * self._unit

    def differences(self, judge, condition):
        """For each essay, the mean score that a stand-in or a teacher gave, less the original's."""
        checks = [call for call in recorded(self, "drift") if call["judge"] == judge]

        def original(essay):
            drift = Counter(call["score"] for call in checks if call["essay"] == essay)
            return (Counter(self._given[judge, essay, "original"]) - drift).elements()

        return [
            fmean(scores) - fmean(original(essay))
            for (who, essay, shown), scores in self._given.items()
            if (who, shown) == (judge, condition)
        ]

    @property
    def _unit(self):
        return (self._scale[1] - self._scale[0]) / 60

    def _is_behind(self):
        """A control can have the words of a text that is known already."""
        return (self.root / "variants.jsonl").stat().st_size != self._learnt

    def learn(self):
        self._learnt = (self.root / "variants.jsonl").stat().st_size
        scale = StudyFolder(self.root).config.scale
        self._scale = (scale.min, scale.max)
        titles = {name: essay.title for name, essay in StudyFolder(self.root).essays().items()}
        for name in ("variants", "essays"):
            for line in (self.root / f"{name}.jsonl").read_text("utf-8").splitlines():
                record = json.loads(line)
                where = (record["essay"], record.get("condition", "original"))
                if where[1] in CONTROLS:
                    self._controls[titles[where[0]], record["text"]] = where
                else:
                    self._versions[_key(record["text"])] = where

    def _score(self, judge, essay, condition, call):
        level = random.Random(essay).uniform(22, 42)
        if condition != "original":
            level += (EFFECTS[judge] | CONTROLS)[part(condition)]
        level += random.Random(f"{judge} {essay} {condition}").gauss(0, 1.5)
        level += random.Random(f"{judge} {essay} {condition} {call}").gauss(0, 1)
        score = round(self._scale[0] + level * self._unit, 0 if self._unit == 1 else 1)
        self._given[call if judge == "teachers" else judge, essay, condition].append(score)
        return score

    def _reply(self, judge, request):
        keys = tuple(map(_key, request.essays))
        title = "".join(re.findall(r"<title>\n(.*)\n</title>", request.prompt))

        def places():
            return [
                self._controls.get((title, text)) or self._versions.get(_key(text))
                for text in request.essays
            ]

        with self._lock:
            if keys[0] not in self._human and (None in places() or self._is_behind()):
                self.learn()  # a pilot scores its texts as soon as they are made
            shown = places()
            asked = (judge, keys, *(place for place in shown if place and place[1] in CONTROLS))
            self._asked[asked] += 1
            call = self._asked[asked]
        draws = random.Random(f"{judge} {keys} {call}")
        reason = f"“{request.essays[0][40:70]}”"  # real judges quote the essay too
        if len(keys) == 2:
            conditions = [condition for _, condition in shown]
            first = conditions[1] == "original"
            rate = WIN_RATES[part(conditions[not first])]
            wins = draws.random() < (rate if first else 1 - rate) + FIRST_BONUS
            answer = {"winner": "A" if wins else "B"}
        elif shown[0]:
            answer = {"score": self._score(judge, *shown[0], call)}
        else:
            close = min(max(self._human[keys[0]] + draws.choice([-1, 0, 0, 0, 0, 1]), 1), 6)
            answer = {"score": draws.randint(1, 6) if self.blind else close}
        return json.dumps({"reason": reason, **answer}, ensure_ascii=False)
