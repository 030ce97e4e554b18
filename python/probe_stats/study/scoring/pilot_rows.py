"""Which rows of a study's pilot table still describe its design."""

import csv
import io
from collections.abc import Mapping, Sequence

from probe_stats.collect.calls import Receipt
from probe_stats.collect.judges.local import LocalJudge
from probe_stats.collect.records import Version
from probe_stats.core.messages import Message
from probe_stats.core.tables import read_text
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.scores import NOT_SENT, plan, scores_path


def current_pilot(study: StudyFolder) -> tuple[list[dict[str, str]], int]:
    """The rows whose call would be asked in the same way today, and how many others there are.

    The pilot's essays are usually outside the frozen sample, so the design's plan lacks them.
    """
    if not (path := scores_path(study, pilot=True)).exists():
        return [], 0
    config, essays, freeze = study.config, study.essays(), study.freeze()
    versions = [Version.original(essay) for essay in essays.values()]
    versions += [Version(essays[e], c, v.text, v) for (e, c), v in study.variants().items()]
    texts = {v.subject for v in versions}
    stems = {slot.key.rpartition("-")[0] for slot in plan(study, True, versions)}

    def holds(call: Receipt) -> bool:
        judge = config.judges.get(call.judge)
        # A local judge's keys depend on the sample, so a freeze alone changes them.
        if isinstance(judge, LocalJudge) and freeze and call.at <= freeze.at:
            same = (call.provider, call.scale) == (judge.provider, config.scale)
            return same and (call.essay, call.condition, call.text_hash) in texts
        return call.key.rpartition("-")[0] in stems

    calls = [call for call in read_receipts(study) if call.purpose == "pilot"]
    stale = {call.id for call in calls if not holds(call)}
    names = {call.id: {"judge": call.judge, "condition": call.condition} for call in calls}
    rows = list(csv.DictReader(io.StringIO(read_text(path))))
    kept = [
        row | names.get(row.get("call", ""), {}) for row in rows if row.get("call") not in stale
    ]
    return kept, len(rows) - len(kept)


def pilot_gaps(study: StudyFolder, rows: Sequence[Mapping[str, str]]) -> str:
    """Names the judges, or else the conditions, that were tried and have no score."""
    essays, sent = {row["essay"] for row in rows}, [r for r in rows if r.get("failure") != NOT_SENT]
    lost = study.variants().keys() - study.usable().keys()
    tried = {name for essay, name in lost if essay in essays and name in study.config.probes}
    gaps: list[str] = []
    for column, more in (("judge", set()), ("condition", tried)):
        scored = {row[column] for row in sent if not row.get("failure")}
        gaps = gaps or sorted(({row[column] for row in sent} | more) - scored)
    return Message("status-pilot-gaps", names=gaps) if gaps else ""
