"""What `compare` needs of one study or bundle. Nothing in it is changed, and nothing is run."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from probe_stats.collect.records import ORIGINAL, Version, text_hash
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message
from probe_stats.effects.fit.design import POOLED, TEACHERS
from probe_stats.study.bundle.unpack import check_files, open_bundle, renamed, unpack
from probe_stats.study.corpus.freeze import check_human_sd
from probe_stats.study.earlier import rating_changes, sentences
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.registration import RegisteredDesign, current_design
from probe_stats.study.folder.study_folder import MANIFEST, StudyFolder
from probe_stats.study.register.register import check_registration
from probe_stats.study.results.materials import ratings_due
from probe_stats.study.results.record_tables import teacher_ratings
from probe_stats.study.review.export import awaiting_review
from probe_stats.study.scoring.drift import drift_rows, drift_warnings
from probe_stats.study.scoring.gate_state import CLEARED, gate_states
from probe_stats.study.scoring.reread import read_today
from probe_stats.study.scoring.scores import NOT_SENT, Row, plan, score_rows
from probe_stats.study.variants.measure import pending

EVEN = 0.5  # the share of a pairwise study's comparisons that an original wins against itself
_KEYED = "[withheld hmac:"  # no other study has the hash of such a text
_WINS = {"variant": 1.0, "tie": 0.5, "original": 0.0}


@dataclass(frozen=True)
class ScoredStudy:
    """In `calls` and `texts`, an essay is named by the hash of its text."""

    config: Config
    design: RegisteredDesign
    calls: pd.DataFrame  # essay, condition, judge, score
    members: dict[str, list[str]]  # the judges behind each name that has an effect
    texts: dict[tuple[str, str], str]  # the hash of each version, by essay and condition
    call_ids: set[str]
    facts: dict[str, Any]  # what only the records tell, by dotted key
    warnings: list[str]  # any difference may be due to them

    def role(self, name: str) -> str:
        """Judges of different roles are compared only if the user asks."""
        judges = [self.config.judges.get(judge) for judge in self.members[name]]
        if not (known := [judge for judge in judges if judge]):
            return "teacher"
        if name in self.config.reprompted:
            return "prompt"
        if len({judge.simulated for judge in known}) > 1:
            return "partly simulated"
        return "simulated" if known[0].simulated else "grader" if known[0].pooled else "baseline"

    def scored_by(self, name: str) -> list[str]:
        """The judges of `calls` whose effects are averaged."""
        return [name] if self.config.pairwise else self.members[name]


def read_study(path: Path, label: str) -> ScoredStudy:
    """`label` is A or B. A bundle is read by today's methods, whichever made it."""
    with tempfile.TemporaryDirectory() as scratch:
        is_folder = (path / "study.toml").is_file()
        if not is_folder and path.is_dir() and not any(path.glob("*/SHA256SUMS")):
            raise InputError("compare-no-study", path=path)
        root = path if is_folder else unpack(path, Path(scratch))
        try:
            is_bundle = (root / MANIFEST).exists()
            return _read(open_bundle(root)[0] if is_bundle else StudyFolder(root), label)
        except (InputError, Stopped) as error:
            cause = renamed(error.message, str(root), str(path))
            raise type(error)("compare-cannot-read", study=label, path=path, cause=cause) from None


def _read(study: StudyFolder, label: str) -> ScoredStudy:
    config = study.config
    check_registration(study)
    check_human_sd(study)
    design, versions = current_design(study), study.versions()
    slots, receipts = plan(study, versions=versions), read_today(read_receipts(study))
    rows = score_rows(config, slots, receipts)
    answered = [row for row in rows if row.get("score", row.get("winner")) is not None]
    if not answered:
        raise Stopped("analyze-no-scores")

    judges = list(dict.fromkeys(str(row["judge"]) for row in answered))
    members = {judge: [judge] for judge in judges}
    if len(pool := [judge for judge in judges if judge in config.pooled]) > 1:
        members[POOLED] = pool
    ratings = []
    if config.pairwise:
        calls = _win_shares(answered, pool)
    else:
        ratings = teacher_ratings(study, versions)
        calls = pd.DataFrame([*answered, *ratings])[["essay", "condition", "judge", "score"]]
    if teachers := sorted({str(row["judge"]) for row in ratings}):
        members[TEACHERS] = teachers
    names = _by_text(versions)
    comparable = [version for version in versions if not version.text.startswith(_KEYED)]
    states = [*drift_warnings(drift_rows(slots, receipts)), *_states(study, versions, rows)]
    return ScoredStudy(
        config,
        design,
        calls.assign(essay=calls["essay"].map(names)),
        members,
        {(names[v.essay.essay], v.condition): v.text_hash for v in comparable},
        {str(row["call"]) for row in answered if config.judges[str(row["judge"])].model},
        _facts(versions, answered) | {"human_sd": design.human_sd, "teachers": len(teachers)},
        [Message("compare-state", study=label, state=state) for state in states],
    )


def _states(study: StudyFolder, versions: Sequence[Version], rows: list[Row]) -> Iterator[str]:
    if study.is_bundle and (changed := check_files(study.root)[1]):
        yield Message("compare-changed", first=changed[0])
    gates = gate_states(study)
    if barred := [gate.judge for gate in gates if gate.state not in CLEARED]:
        yield Message("report-warning-gate", judges=barred)
    if unsent := sum(row["failure"] == NOT_SENT for row in rows):
        yield Message("report-warning-not-sent", n=unsent)
    if unscored := len(pending(study)) + len(awaiting_review(study)):
        yield Message("report-warning-unscored", n=unscored)
    ratings = teacher_ratings(study, versions)
    if any(row["model_labelled"] for row in ratings):
        yield Message("report-teachers-model-labelled")
    if due := ratings_due(study, versions, ratings):
        yield Message("report-warning-unrated", n=due)
    yield from sentences("blind", rating_changes(study, study.blind_ratings(versions)))


def _by_text(versions: Sequence[Version]) -> dict[str, str]:
    """By id. A study that holds one text twice keeps two essays."""
    names, seen = {}, Counter[str]()
    for version in sorted(versions, key=lambda version: version.essay.essay):
        if version.condition == ORIGINAL:
            seen[version.text_hash] += 1
            names[version.essay.essay] = f"{version.text_hash}-{seen[version.text_hash]}"
    return names


def _win_shares(rows: list[Row], pool: list[str]) -> pd.DataFrame:
    """Each variant's share of wins over both orders, beside its original's even share.

    As in the study's own win rates, the pool has the essays that all its judges compared.
    """
    table, cell = pd.DataFrame(rows), ["essay", "condition", "judge"]
    orders = table.assign(score=table["winner"].map(_WINS)).groupby([*cell, "variant_position"])
    both = orders["score"].mean().groupby(cell).agg(["mean", "size"]).query("size == 2")
    shares = both["mean"].rename("score").reset_index()
    together = shares[shares["judge"].isin(pool)].groupby(cell[:2])["score"]
    pooled = together.mean()[together.size() == len(pool)].reset_index().assign(judge=POOLED)
    originals = pd.MultiIndex.from_product(
        [table["essay"].unique(), [ORIGINAL], [*table["judge"].unique(), POOLED]], names=cell
    )
    return pd.concat([originals.to_frame().assign(score=EVEN), shares, pooled], ignore_index=True)


def _facts(versions: Sequence[Version], answered: list[Row]) -> dict[str, Any]:
    essays = [version.essay for version in versions if version.condition == ORIGINAL]
    found: defaultdict[str, set[str]] = defaultdict(set)
    found["essays.source"] = {essay.source for essay in essays if essay.source_given}
    for task in {essay.task for essay in essays} - {""}:
        found["essays.task"].add("withheld" if task.startswith(_KEYED) else text_hash(task)[:8])
    for variant in (version.variant for version in versions if version.variant):
        found["rewriter.model"].add(str(variant.details.get("model") or ""))
    days = defaultdict(set)
    for row in answered:
        days[f"judges.{row['judge']}.dates"].add(str(row["called_at"])[:10])
        found[f"judges.{row['judge']}.returned_model"].add(str(row["model"] or ""))
    return {
        "essays": len(essays),
        **{key: ", ".join(sorted(own - {""})) or None for key, own in found.items()},
        **{key: " – ".join(sorted({min(own), max(own)})) for key, own in days.items()},
    }
