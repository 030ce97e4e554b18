"""The methods, from the records: the corpus, the flow of essays, the design and the statistics."""

from probe_stats.core.output.parts import Section
from probe_stats.core.output.text import number
from probe_stats.effects.fit.design import SPARSE_BELOW
from probe_stats.effects.verdicts.rules import CONVENTIONS
from probe_stats.study.folder.hypotheses import parts
from probe_stats.study.report import tables
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words

_MANY_TYPOS = 100


def _corpus(found: Findings, say: Words) -> Section:
    config, made = found.config, found.materials
    lead = [
        say("report-provenance-sources", sources=found.sources) if found.sources else "",
        say(
            "report-corpus-lead",
            n=made.counts["sample"],
            language=config.language,
            tasks=made.counts["tasks"],
            recorded="yes" if made.counts["tasks"] else "no",
            sd=f"{found.freeze.human_sd:.3g}",
            source=found.freeze.human_sd_source,
        ),
    ]

    def measure(name: str) -> str:
        return say("report-corpus-measure", measure=name, language=config.language)

    grid = say.table(tables.CORPUS, found.rows("corpus"), names={"measure": measure})
    return Section("corpus", [say.joined(lead, "space")], grids=[grid])


def _flow(found: Findings, say: Words) -> Section:
    judge, counts = found.judges[0], found.materials.counts
    pairs = {name: row["n_essays"] for name, row in found.effects_of(judge).items()}
    rows = [row | {"analysed": pairs.get(row["condition"], 0)} for row in found.rows("flow")]
    steps = {name: counts[name] for name in ("imported", "flagged", "not_drawn", "sample")}
    lead = [
        say("report-flow-lead", **steps, seed=str(found.freeze.seed)),
        say("report-flow-reserves", frozen=len(found.freeze.essays), n=found.reserves)
        * bool(found.reserves),
        say("report-flow-next"),
    ]
    grid = say.table(tables.FLOW, rows, judge=say.judge(judge))
    return Section("flow", [say.joined(lead, "space")], grids=[grid])


def _design(found: Findings, say: Words) -> Section:
    config = found.config
    lead = say(
        "report-design-pairwise" if found.pairwise else "report-design-lead",
        judges=[*config.judges],
        repeats=config.repeats,
    )
    rows = [{"condition": n, "aim": own.wording("aim")} for n, own in config.conditions.items()]
    return Section("design", [lead], grids=[say.table(tables.DESIGN, rows)])


def _convention(found: Findings, say: Words) -> Section:
    config, name = found.config, found.config.hypotheses.typo_convention
    typos = parts(config)["typos"]
    if found.pairwise or config.language != "zh" or name == "none" or typos is None:
        return Section("convention")
    assert found.design is not None
    exam_scale, deduction = CONVENTIONS[name]
    cap, calls = deduction(_MANY_TYPOS), found.design.calls
    enough = next(n for n in range(_MANY_TYPOS) if deduction(n) == cap)
    counts = calls[calls["condition"] == typos].groupby("essay")["typo_count"].max().dropna()
    rate = config.conditions[typos].dose
    lead = [
        say(f"report-convention-rule-{name}"),
        say(
            "report-convention-cap",
            cap=cap,
            typos=enough,
            rate=f"{rate:g}",
            length=round(100 * enough / rate),
            over=int((counts > enough).sum()),
            n=len(counts),
        ),
    ]
    if exam_scale != config.scale.width:
        lead.append(
            say("report-convention-scaled", points=number(cap * config.scale.width / exam_scale))
        )
    return Section(
        "convention", [say.joined(lead, "space")], notes=[say("report-convention-source")]
    )


def _statistics(found: Findings, say: Words) -> Section:
    if found.pairwise:
        lead = [say("report-statistics-pairwise")]
    else:
        lead = [say("report-statistics-model"), say("report-statistics-tests", n=SPARSE_BELOW)]
    return Section("statistics", [*lead, say("report-statistics-agreement")])


METHODS = (_corpus, _flow, _design, _convention, _statistics)
