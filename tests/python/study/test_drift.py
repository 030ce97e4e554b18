import json
import random
from contextlib import suppress
from itertools import count
from statistics import fmean

import pytest

from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message
from probe_stats.effects.drift import ALPHA, drift_p_value, is_drift
from probe_stats.study.bundle.verify import verify
from probe_stats.study.folder.calls import spend
from probe_stats.study.scoring.external import import_scores
from probe_stats.study.scoring.score import dry_run, score
from support import invoke
from support.loopback import Loopback, error
from support.messages import said
from support.scoring import approval, edit, marks, ready_study, recorded, rows

DESIGN = {"essays": 6, "top": "drift_texts = 5\nbudget = { cap = 200 }"}


def alarms(sd, shifts, comparisons=1, studies=300):
    """The share of simulated judges with an alarm. Scores are whole points, so many are tied."""
    draws, raised = random.Random(1), 0
    for _ in range(studies):
        levels = [draws.uniform(20, 50) for _ in shifts]
        first, *later = (
            [
                [round(draws.gauss(level + shift * bool(n), sd)) for _ in range(3)]
                for level, shift in zip(levels, shifts, strict=True)
            ]
            for n in range(comparisons + 1)
        )
        p_values = (drift_p_value(list(zip(first, check, strict=True))) for check in later)
        raised += any(is_drift(p, comparisons) for p in p_values)
    return raised / studies


def test_the_p_value_is_the_share_of_splits_that_are_as_extreme():
    assert drift_p_value([([4, 4, 4], [5, 5, 5])] * 3) == pytest.approx(2 * 2 / 20**3)
    assert drift_p_value([([4, 4, 4], [4, 4, 4])] * 5) == 1


@pytest.mark.parametrize(("sd", "comparisons"), [(0.2, 1), (2, 1), (2, 3)])
def test_noise_alone_seldom_raises_an_alarm(sd, comparisons):
    assert alarms(sd, [0] * 5, comparisons) <= ALPHA


@pytest.mark.parametrize("shifts", [[4] * 5, [6, -6, 6, -6, 0]])
def test_a_common_shift_and_opposite_shifts_are_found(shifts):
    assert alarms(2, shifts, studies=100) >= 0.9


def grader(changes_after):
    draws, calls = random.Random(2), count(1)

    def reply(request):
        essay, version = marks(request.essays[0])
        change = 6 * (next(calls) > changes_after)
        return str(20 + 3 * essay + 2 * version + draws.choice((-1, 0, 1)) + change)

    return reply


def test_a_planted_change_is_reported_and_stays_out_of_the_effects(tmp_path):
    with Loopback(grader(15 + 12)) as changing, Loopback(grader(999)) as steady:
        judges = {"a": changing.settings(concurrency=1), "b": steady.settings(concurrency=1)}
        study = ready_study(tmp_path, judges, **DESIGN)
        assert dry_run(study).estimates["a"].calls == 12 + 30
        output = invoke("score", "--study", study.root)
        assert said("drift-found", output.stderr, when=Message("drift-end", run=1), judge="a")
        assert said("drift-none", output.stdout, judges="b")
        assert dry_run(study).estimates == {}
        score(study)
        assert len(changing.requests) == len(steady.requests) == 12 + 30
    assert spend(study).by_purpose["drift"] > spend(study).by_purpose["score"]
    assert said("drift-found", invoke("bundle", "--language", "zh", "--study", study.root).output)
    compared = invoke("compare", study.root, study.results / "bundle.zip").stdout
    first, _, second = compared.partition(Message("compare-state", study="B", state=""))
    assert said("compare-state", first, study="A")
    assert said("drift-found", first) and said("drift-found", second)
    assert said("drift-found", (study.results / "report.html").read_text("utf-8"), "zh", judge="a")
    assert {row["call"] for row in rows(study)} == {call["id"] for call in recorded(study)}
    (found,) = (row for row in rows(study, "drift.csv") if row["drift"] == "True")
    assert float(found["shift"]) == pytest.approx(6, abs=1)
    assert verify(study.results / "bundle.zip").problems == []


@pytest.mark.parametrize("stopped", [False, True])
@pytest.mark.parametrize("moment", [17, 62])
def test_a_shift_in_the_middle_of_a_run_cancels_within_pairs(tmp_path, moment, stopped):
    """The judge is blind to the conditions, and gains 12 points. Only one essay can straddle it."""
    calls = count(1)

    def reply(request):
        n = next(calls)
        if stopped and n == moment + 1:
            return error(402)
        return str(10 + marks(request.essays[0])[0] + 12 * (n > moment))

    with Loopback(reply) as server:
        study = ready_study(
            tmp_path, {"a": server.settings(concurrency=1)}, essays=30, conditions=3
        )
        with suppress(Stopped):
            score(study)
        assert bool(score(study).sent) == stopped
    scores = {(row["essay"], row["condition"]): float(row["score"]) for row in rows(study)}
    gaps = {key: given - scores[key[0], "original"] for key, given in scores.items()}
    assert len({essay for (essay, _), gap in gaps.items() if gap}) == 1
    assert abs(fmean(gap for (_, condition), gap in gaps.items() if condition == "typos")) <= 0.4


def test_a_change_between_runs_is_found_on_the_same_texts(tmp_path):
    with Loopback(grader(42)) as server:
        study = ready_study(tmp_path, {"a": server.settings(concurrency=1)}, **DESIGN)
        score(study)
        study = edit(study, "repeats = 1", "repeats = 2")
        invoke("register", "--amend", "More repeats", "--study", study.root)
        (warning,) = score(study).drift
    assert said("drift-start", warning, run="2")
    assert len({call["essay"] for call in recorded(study, "drift")}) == 5


def test_the_checks_keep_within_the_cap(tmp_path):
    with Loopback(grader(999)) as server:
        keys = server.settings(concurrency=1, max_tokens=1, price={"input": 0, "output": 1e6})
        study = edit(ready_study(tmp_path, {"a": keys}, **DESIGN), "cap = 200", "cap = 40")
        assert said("drift-cut-short", invoke("score", "--study", study.root).stderr)
    assert len(recorded(study)) == 12
    assert spend(study).total == 40


def shifting_study(root, server, **design):
    """Scored before the second condition is approved. Then the blind judge gains 12 points."""
    study = ready_study(root, {"a": server.settings(concurrency=1)}, conditions=2, **design)
    late = [approval(own) for own in study.variants().values() if own.condition == "typos"]
    study.review_log.append(*(own.model_copy(update={"decision": "withdraw"}) for own in late))
    server.reply = lambda request: str(10 + marks(request.essays[0])[0])
    score(study)
    study.review_log.append(*late)
    server.reply = lambda request: str(22 + marks(request.essays[0])[0])
    return study


def gaps_in(study):
    table = [row for row in rows(study) if row["score"]]
    originals = {(r["essay"], r["repeat"]): r for r in table if r["condition"] == "original"}
    return [float(r["score"]) - float(originals[r["essay"], r["repeat"]]["score"]) for r in table]


def test_a_shift_between_runs_is_not_the_effect_of_a_late_variant(tmp_path):
    with Loopback(None) as server:
        study = shifting_study(tmp_path, server, essays=4, repeats=2)
        quoted = dry_run(study)
        assert said("drift-again", "\n".join(quoted.notes), n="16")
        assert quoted.estimates["a"].calls == score(study).sent == len(server.requests) - 16 == 24
        assert score(study).sent == 0
    assert gaps_in(study) == [0] * 24
    assert len(recorded(study)) == 16 + 24
    invoke("bundle", "--study", study.root)
    assert verify(study.results / "bundle.zip").problems == []


def test_a_stop_while_scoring_again_keeps_the_old_scores_and_repeats_nothing(tmp_path):
    with Loopback(None) as server:
        study = shifting_study(tmp_path, server, essays=6)
        shifted = server.reply
        server.reply = lambda request: shifted(request) if len(server.requests) < 20 else error(402)
        with pytest.raises(Stopped):
            score(study)
        assert sum(bool(row["score"]) for row in rows(study) if row["condition"] != "typos") >= 11
        server.reply = shifted
        assert score(study).sent == 18 - 7
    assert gaps_in(study) == [0] * 18


def test_a_product_that_takes_files_is_also_sent_a_late_variants_original(tmp_path):
    study = ready_study(tmp_path, {"a": 'provider = "external"'}, conditions=2)
    late = [approval(own) for own in study.variants().values() if own.condition == "typos"]

    def returned(points):
        before = {*study.forms.glob("*.jsonl")}
        score(study)
        (sent,) = {*study.forms.glob("*.jsonl")} - before
        codes = [json.loads(line)["code"] for line in sent.read_text("utf-8").splitlines()]
        path = tmp_path / f"{points}.csv"
        path.write_text("code,score\n" + "".join(f"{code},{points}\n" for code in codes))
        return path

    study.review_log.append(*(own.model_copy(update={"decision": "withdraw"}) for own in late))
    assert import_scores(study, first := returned(10)).recorded == 4
    study.review_log.append(*late)
    second = returned(22)
    assert [import_scores(study, path).recorded for path in (first, second, second)] == [0, 6, 0]
    assert gaps_in(study) == [0] * 6
