"""The registration in words, as Markdown, in the study's language."""

from collections.abc import Iterable, Iterator, Sequence

from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import markdown_table, markdown_text, number
from probe_stats.study.folder.config import Config, asked
from probe_stats.study.folder.hypotheses import dose_series, parts
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.registration import Registration, before_scoring
from probe_stats.study.report.words import Words

_EFFECT = 0.2  # human SD: the protocol's smallest effect of interest
_SPREADS = (0.5, 0.7, 1.0)  # SD of an essay's difference, in human SD


def preregistration(
    config: Config, history: Sequence[Registration], deviations: Sequence[Deviation], texts: str
) -> str:
    """`config` must be the one that `history` ends with. `texts` is a hash of all the essays."""
    say, latest = Words(config, config.language), history[-1]
    title = say("prereg-title")
    blocks = [
        "# " + (say.labelled(title, _text(config.title, say)) if config.title else title),
        say(
            "prereg-opening",
            **latest.model_dump(include={"number", "at", "version", "digest"}),
            calls=latest.calls_before,
        ),
        _design(latest, say),
        *_reserve(latest, say),
        *_conditions(say),
        say(f"prereg-analysis-{config.scoring}"),
    ]
    if not config.pairwise:
        blocks += [
            *_hypotheses(say),
            *_questions(history, say),
            *_power(len(latest.design.essays), say),
        ]
    blocks += [*_deviations(history, deviations, say), *_appendix(latest, texts, say)]
    return "\n\n".join(blocks) + "\n"


def _text(text: str, say: Words) -> str:
    """The messages are Markdown, so users' text is escaped before it goes into one."""
    return markdown_text(words(text, say.language))


def _table(header: str, rows: Iterable[Iterable[object]], left: int = 2) -> str:
    cells = [[f"{c:g}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    return markdown_table(header.split("|"), cells, left)


def _design(latest: Registration, say: Words) -> str:
    config, pilot = say.config, [_text(essay, say) for essay in latest.pilot_overlap]
    judges = [
        Message("report-name-own", label=name, name=[*filter(None, about)])
        for name, judge in config.judges.items()
        for about in [(judge.provider, judge.model, *judge.files)]
    ]
    return say(
        "prereg-design",
        essays=len(latest.design.essays),
        pilot=say("prereg-pilot", n=len(pilot), essays=pilot) if pilot else say("prereg-no-pilot"),
        low=config.scale.min,
        high=config.scale.max,
        sd=number(latest.design.human_sd),
        source=_text(latest.human_sd_source, say),
        conditions=[_text(name, say) for name in config.conditions],
        judges=[_text(judge, say) for judge in judges] or say("prereg-none"),
        repeats=config.repeats,
        unit=say(f"prereg-unit-{config.scoring}"),
    )


def _reserve(latest: Registration, say: Words) -> Iterator[str]:
    if names := [_text(name, say) for name in latest.design.reserve]:
        yield say("prereg-reserve", n=len(names), size=len(latest.design.essays), essays=names)


def _conditions(say: Words) -> Iterator[str]:
    """Only where the names alone do not say what is done."""
    conditions = say.config.conditions
    kinds = [condition.name for condition in conditions.values()]
    built_in = all(len(own.steps) == 1 and not own.files for own in conditions.values())
    if built_in and len(set(kinds)) == len(kinds):
        return
    rows = [
        (
            name,
            *(say(condition.wording(what)) for what in ("label", "aim")),
            say("prereg-yes" if condition.in_set_b else "prereg-no"),
        )
        for name, condition in conditions.items()
    ]
    yield _table(say("prereg-conditions-header"), rows, 4)


def _hypotheses(say: Words) -> Iterator[str]:
    yield say("prereg-hypotheses")
    yield _table(say("prereg-hypotheses-header"), say.claims().values(), 3)
    names = {part: _text(n or say("prereg-none"), say) for part, n in parts(say.config).items()}
    yield say("prereg-parts", **names)
    if controls := [f"{name} ({own.part_size})" for name, own in say.config.controls.items()]:
        yield say("prereg-controls", controls=controls)


def _questions(history: Sequence[Registration], say: Words) -> Iterator[str]:
    if not (made := before_scoring(history)):
        return
    series = {
        kind: own
        for kind, own in dose_series(say.config).items()
        if all(f"conditions.{name}.kind" in made.design.settings for name in own.conditions)
    }
    lines = [
        say(line)
        for question, value in asked(made.questions)
        for line in question.preregistered(value, series, lambda text: _text(text, say))
    ]
    if lines:
        yield say("prereg-questions", number=made.number)
        yield "\n".join(f"- {line}" for line in lines)


def _power(n: int, say: Words) -> Iterator[str]:
    from probe_stats.effects.power.analytic import PowerPlan, paired_power  # loads pandas

    family, rows = max(len(say.config.probes), 1), []
    for sd in _SPREADS if n > 1 else ():
        both = [paired_power(PowerPlan(_EFFECT, n, comparisons=tests), sd) for tests in (1, family)]
        figures = [*(number(p.power, 3) for p in both), *(p.n_required for p in both)]
        rows.append([f"{sd:g} SD", *figures, f"{number(both[0].detectable_effect)} SD"])
    yield say("prereg-power", effect=_EFFECT, n=n, family=family)
    yield _table(say("prereg-power-header"), rows, 0)


def _deviations(
    history: Sequence[Registration], deviations: Sequence[Deviation], say: Words
) -> Iterator[str]:
    lines = []
    for deviation in deviations:
        label = say.joined([deviation.at, say(f"report-deviation-{deviation.kind}")])
        lines.append(f"- {say.labelled(label, _text(deviation.reason, say))}")
        lines += (f"  - {_text(change, say)}" for change in deviation.changes)
    yield say("prereg-deviations")
    yield "\n".join(lines) or say("prereg-no-deviation")
    rows = [(r.number, r.at, r.calls_before, r.digest) for r in history]
    yield _table(say("prereg-history-header"), rows, 4)


def _appendix(latest: Registration, texts: str, say: Words) -> Iterator[str]:
    design, idle = latest.design, latest.design.idle_settings
    yield say("prereg-settings")
    settings = {key: value for key, value in design.settings.items() if key not in idle}
    if "teachers.essays" in settings:  # they can score no more than the sample has
        settings["teachers.essays"] = min(say.config.teachers.essays, len(design.essays))
    yield _table(say("prereg-settings-header"), settings.items())
    hashes = {say("prereg-all-essays"): texts, **design.files, **latest.data_files}
    yield say("prereg-hashes")
    yield _table(say("prereg-hashes-header"), hashes.items())
