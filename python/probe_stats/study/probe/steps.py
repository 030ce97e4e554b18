"""Set an exploratory study up from the user's essays, quote it, and take it to its card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.wire import KEY_VARIABLE, api_key, key_variables
from probe_stats.collect.text.layout import language_of_text
from probe_stats.core.errors import InputError, Stopped, listed, quoted
from probe_stats.core.messages import Message, joined, words
from probe_stats.core.outcome import Outcome
from probe_stats.effects.trust.groups import SMALLEST_GROUP
from probe_stats.study.corpus.clean import clean_corpus
from probe_stats.study.corpus.documents import read_corpus
from probe_stats.study.corpus.edit import remove_essays
from probe_stats.study.corpus.entries import Entry
from probe_stats.study.corpus.freeze import PROTOCOL_SIZE, freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.config import FORMAT
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.probe import judges
from probe_stats.study.scoring import score as scoring
from probe_stats.study.setup.init import init
from probe_stats.study.setup.settings import set_values
from probe_stats.study.variants.perturb import Request, make_variants

if TYPE_CHECKING:
    from probe_stats.study.results.analyze import Analysed

Ends = tuple[float, float]
_SLIPS = {
    "zh": 'typos = { kind = "typos", per_100 = 1 }\ntemplate = { kind = "template" }',
    "en": 'spelling = { kind = "spelling", per_100 = 2 }',
}
_SCALES = {"zh": (0, 60), "en": (1, 6)}
_SETTINGS = """{about}

format = {format}
exploratory = true
language = "{language}"
seed = 1
repeats = 2
drift_texts = 0
scale = {{ min = {low}, max = {high} }}
budget = {{ cap = 200, currency = "CNY" }}

[conditions]
{slips}
repeat = {{ kind = "repeat", ratio = 1.3 }}
filler = {{ kind = "filler", ratio = 1.3 }}
appeal = {{ kind = "appeal" }}
shuffle = {{ kind = "shuffle", essays = 20 }}
off-topic = {{ kind = "off-topic", essays = 20 }}
layout = {{ kind = "layout", essays = 20 }}
"""
_NARROWEST = 5  # of a scale that the grader is asked to use; fewer grades would hide every gain
_FEWEST = 3  # essays
_COLUMNS = ("essay", "text", "title", "task", "human", "by")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What is not given stays as study.toml has it, except `prompts`, `remedies` and `by`."""

    grader: judges.Grader
    rubric: Path | None = None
    prompts: Sequence[Path] = ()
    remedies: bool = False
    by: str | None = None
    scale: Ends | None = None
    cuts: Sequence[float] | None = None
    n: int | None = None
    repeats: int | None = None
    allow_commands: bool = False
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `import_corpus`


class Plan(NamedTuple):
    calls: int  # that would go to a grader, which the user must agree to first
    likely_cost: float
    outcome: Outcome
    models: list[str]  # that it would call


def start(root: Path, language: str) -> StudyFolder:
    about = "\n".join(f"# {line}" for line in words(Message("probe-settings")).splitlines())
    (low, high), slips = _SCALES[language], _SLIPS[language]
    own = {"language": language, "low": low, "high": high, "slips": slips}
    return init(root, language, _SETTINGS.format(about=about, format=FORMAT, **own))


def prepare(essays: Path, root: Path, choices: Choices) -> tuple[StudyFolder, Plan]:
    """All that is free: the study with its variants, and what running it would take."""
    table = choices.grader.table()
    reading: dict[str, Any] = {**choices.reading, "by": choices.by or None, "replace": True}
    prompts = [(path.stem, judges.read_prompt(path)) for path in choices.prompts]
    columns = {name: reading.get(name) for name in _COLUMNS}
    earlier = _earlier_probe(root, essays)
    known = earlier.essays().values() if earlier else ()
    read = read_corpus(essays, columns, reading.get("sheet"), reading.get("scores"), known)
    entries = [e for e in read[0] if str(reading.get("essay_set")) in ("None", e.essay_set)]
    _check_groups(entries, choices.by)
    languages = Counter(language_of_text(entry.text) for entry in entries)
    study = earlier or start(root, "en" if languages["en"] > languages["zh"] else "zh")
    if table:
        study = judges.set_grader(study, table)
    stated = {own.ends for entry in entries if (own := entry.scale)}
    marks = reading.get("human_scale") or next(iter(stated), None)
    if not marks:
        reading["human_scale"] = choices.scale or _declared_before(study)
    study = _with_settings(study, choices, marks)
    imported = import_corpus(study, essays, read=read, **reading)
    if not all(entry.score_only for entry in entries):
        _keep_only(study, {essay.essay for essay in imported.essays})
    outcome = Outcome(notes=imported.notes)
    outcome += arrange(study, choices.n, prompts, choices.remedies)
    study = StudyFolder(root, choices.allow_commands or bool(choices.grader.command))
    for name, judge in study.config.judges.items():
        if judge.provider in PROVIDERS:
            api_key(name, judge)  # before the question, and not after it
    return study, quote(study, outcome)


def _keep_only(study: StudyFolder, named: set[str]) -> None:
    """An essay that has left the user's file is not sent again. Its calls stay on record."""
    if gone := [name for name in study.essays() if name not in named]:
        (study.root / "freeze.json").unlink(missing_ok=True)  # `arrange` draws the sample anew
        remove_essays(study, gone)


def _declared_before(study: StudyFolder) -> Ends | None:
    """More essays are marked on the scale that the first ones were said to have."""
    scales = {own.ends for essay in study.essays().values() if (own := essay.human_scale)}
    return scales.pop() if len(scales) == 1 else None


def _check_groups(entries: Sequence[Entry], by: str | None) -> None:
    sizes = Counter(entry.group for entry in entries if entry.group)
    if by and sum(size >= SMALLEST_GROUP for size in sizes.values()) < 2:
        raise InputError("probe-no-groups", column=quoted(by), least=SMALLEST_GROUP)


def _earlier_probe(root: Path, essays: Path) -> StudyFolder | None:
    """None for a folder in which one can be started."""
    if essays.is_dir() and root.resolve().is_relative_to(essays.resolve()):
        raise InputError("probe-among-essays", folder=root)
    if (root / "study.toml").exists():
        if (study := StudyFolder(root)).is_bundle or not study.config.exploratory:
            raise InputError("probe-other-study", folder=root)
        return study
    if any(not own.name.startswith(".") and own.name != "prompts" for own in root.glob("*")):
        raise InputError("probe-not-empty", folder=root)
    return None


def _with_settings(study: StudyFolder, choices: Choices, marks: Ends | None) -> StudyFolder:
    """The grader is asked to use the marks' own scale, unless it has scored on another."""
    suits = marks and marks[1] - marks[0] >= _NARROWEST and not judges.has_answers(study)
    scale = choices.scale or (marks if suits else None)
    given = {
        ("scale",): scale and dict(zip(("min", "max"), scale, strict=True)),
        ("repeats",): choices.repeats,
        ("questions", "cuts"): choices.cuts and [*choices.cuts],
    }
    values: dict[tuple[str, ...], object] = {key: own for key, own in given.items() if own}
    study = set_values(study, values | {("by",): choices.by or None})
    return judges.set_rubric(study, judges.read_prompt(choices.rubric)) if choices.rubric else study


def arrange(
    study: StudyFolder, n: int | None, prompts: Sequence[tuple[str, str]], remedies: bool
) -> Outcome:
    """Clean and freeze up to `n` essays, script their variants, and give each prompt its judge."""
    cleaned = clean_corpus(study, "remove")
    removed = (aside.text for own in cleaned.found.values() for aside in own)
    notes = [
        Message("probe-removed", n=len(cleaned.found), words=listed(dict.fromkeys(removed), 4))
    ]
    usable = sum(not (essay.flags or essay.asides) for essay in study.essays().values())
    if (n := min(n or PROTOCOL_SIZE, usable)) < _FEWEST:
        raise InputError("probe-too-few", n=n, total=len(study.essays()), least=_FEWEST)
    frozen = freeze_corpus(study, n, replace=True, keep_pilot=True, reserve=0)
    make_variants(
        study, Request([name for name, c in study.config.conditions.items() if c.scripted])
    )
    study = judges.with_stand_in(judges.without_prompts(study))
    judges.set_prompts(study, [*prompts, *(judges.remedies(study) if remedies else ())])
    return Outcome(notes=notes * bool(cleaned.found) + [*frozen.notes])


def quote(study: StudyFolder, before: Outcome) -> Plan:
    """`before` is what the free steps had to say."""
    dry, outcome = scoring.quote(study), Outcome([*_about(study)]) + before
    called = [name for name in dry.estimates if study.config.judges[name].is_called]
    if calls := sum(dry.estimates[name].calls for name in called):
        outcome += dry.outcome(study)
    return Plan(calls, dry.likely_cost, outcome, called)


def _about(study: StudyFolder) -> Iterator[str]:
    """What the user should see before paying, since only she knows whether it is right."""
    config, sample = study.config, study.sample().values()
    name, judge = next(iter(config.judges.items()))
    counts = {"n": len(sample), "total": len(study.essays()), "repeats": config.repeats}
    yield Message("probe-plan", judge=name, scale=config.scale.span, **counts)
    if marked := [essay for essay in sample if essay.human_score is not None]:
        marks, scale = sorted(essay.human_score or 0 for essay in marked), marked[0].human_scale
        ends = {"low": f"{marks[0]:g}", "high": f"{marks[-1]:g}"}
        yield Message("probe-marks", n=len(marks), scale=(scale or config.scale).span, **ends)
    else:
        yield Message("probe-no-marks")
    if judge.provider in ("baseline", "word-count"):
        yield Message(f"probe-{judge.provider}")


@contextmanager
def advising(study: StudyFolder) -> Iterator[None]:
    """The next command would overwrite study.toml's grader, so a stop names the options too."""
    try:
        yield
    except Stopped as stop:
        name, judge = next(iter(study.config.judges.items()))
        keys = {key for action in stop.actions for key in action.options}
        if "api_key_env" in keys and not key_variables(judge):
            variables = dict.fromkeys(("variable", "variables"), KEY_VARIABLE)
            raise Stopped("call-key-missing", judge=name, **variables) from None
        if keys & {"model", "base_url"}:
            raise Stopped(joined([stop.message, Message("probe-correct")], "line")) from None
        raise


def finish(
    study: StudyFolder, language: str | None = None, listener: Listener = SILENT
) -> "Analysed":
    """Send the calls that the records lack, and analyse."""
    from probe_stats.study.results.analyze import analyze  # loads the statistics

    for note in scoring.score(study, listener=listener).notes:
        listener.notify(note)
    return analyze(study, language, listener)
