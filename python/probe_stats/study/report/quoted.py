"""What a report quotes: published results, references, and the study's own materials."""

import tomllib
from collections.abc import Iterator
from typing import Any

from probe_stats.core.diff import runs
from probe_stats.core.output.parts import Mark, Passage, Section
from probe_stats.core.output.table import Row
from probe_stats.core.output.text import number
from probe_stats.core.resources import DATA
from probe_stats.study.report.answer import effect_text
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.tables import PUBLISHED
from probe_stats.study.report.words import Words


def _published(key: str) -> list[dict[str, Any]]:
    return tomllib.loads((DATA / "published.toml").read_text(encoding="utf-8"))[key]


def published(found: Findings, say: Words) -> Section:
    conditions, judge = found.config.probes, found.judges[0]
    own = [row for name, row in found.effects_of(judge).items() if name in conditions]
    cells = []
    for topic in _published("topic"):
        rows = [row for row in own if conditions[row["condition"]].name in topic["kinds"]]
        ours = [say.labelled(say.condition(r["condition"]), _effect(found, r, say)) for r in rows]
        theirs = [
            say.labelled(r["source"] + "†" * r.get("second_hand", False), r[say.language])
            for r in topic["result"]
        ]
        ours = ours or [say("report-published-untested")]
        cells.append([topic[say.language], "\n".join(ours), "\n".join(theirs)])
    named = {kind for topic in _published("topic") for kind in topic["kinds"]}
    cells += [
        [say.condition(row["condition"]), _effect(found, row, say), say("report-published-none")]
        for row in own
        if conditions[row["condition"]].name not in named
    ]
    rows = [dict(zip(("change", "ours", "theirs"), own, strict=True)) for own in cells]
    grid = say.table(PUBLISHED, rows, judge=say.judge(judge))
    return Section("published", [say("report-published-lead")], grids=[grid])


def _effect(found: Findings, row: Row, say: Words) -> str:
    shown = effect_text(found, row)
    if found.pairwise:
        return say("report-published-rate", rate=shown)
    return say("report-published-effect", points=shown, sd=number(row["estimate_sd"], sign=True))


def references(found: Findings, say: Words) -> Section:
    cited = [r for r in _published("reference") if not (found.pairwise and r.get("absolute_only"))]
    entries = [f"[{n}] {reference['text']}" for n, reference in enumerate(cited, 1)]
    return Section("references", entries, notes=[say("report-references-checked")])


def _prompts(found: Findings, say: Words) -> Section:
    passages = [Passage(name, [("", text)]) for name, text in found.materials.prompts.items()]
    return Section("prompts", [say("report-prompts-lead")], passages=passages)


def _criteria(found: Findings, say: Words) -> Section:
    if not (checklist := found.materials.checklists.get(say.language)):
        return Section("criteria")
    points = [say.labelled(criterion.label, criterion.text) for criterion in checklist.criteria]
    return Section("criteria", [checklist.guidance], points)


def _examples(found: Findings, say: Words) -> Section:
    passages = [
        Passage(
            say("report-examples-of", condition=say.condition(name), essay=version.essay.essay),
            [*marked_changes(version.essay.text, version.text)],
        )
        for name, version in found.materials.examples.items()
    ]
    lead = [say("report-examples-lead" if passages else "report-examples-withheld")]
    lead += [say("report-examples-model-written")] * (
        bool(passages) and "essays" in found.model_made
    )
    return Section("examples", lead, passages=passages)


def marked_changes(original: str, variant: str) -> Iterator[tuple[Mark, str]]:
    """Without the added pieces it reads as the original, and without the removed as the variant."""
    for old, new in runs(original, variant):
        pieces: dict[Mark, str] = {"": old} if old == new else {"removed": old, "added": new}
        yield from ((mark, text) for mark, text in pieces.items() if text)


MATERIALS = (_prompts, _criteria, _examples)
