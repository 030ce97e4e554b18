"""Whether each judge and the rewriter have the keys that their kind takes and needs."""

from collections.abc import Iterator

from probe_stats.errors import InputError, listed, quoted
from probe_stats.judges.judge import Judge, as_judge
from probe_stats.study.config import Config
from probe_stats.study.config.registry import JUDGES
from probe_stats.study.config.section import Mistake


def check_judges(config: Config, required: bool = False) -> None:
    """Raise one InputError that names every mistake by its key. Needs no API key."""
    if required and not config.judges:
        raise InputError("study.toml names no judge. Add one under [judges.NAME].")
    tables = {f"judges.{name}": judge for name, judge in config.judges.items()}
    if config.rewriter:
        tables["rewriter"] = config.rewriter
    faults = [
        f"study.toml, {table}.{mistake.key}: {mistake}."
        for table, judge in tables.items()
        for mistake in _mistakes(as_judge(judge), rewriting=table == "rewriter")
    ]
    if faults:
        raise InputError("\n".join(faults))


def _mistakes(judge: Judge, rewriting: bool) -> Iterator[Mistake]:
    if rewriting and not judge.can_rewrite:
        able = listed(name for name, kind in JUDGES.kinds.items() if kind.can_rewrite)
        yield Mistake(f"should be one of {able}, not {quoted(judge.provider)}", "provider")
        return
    refused = Judge.model_fields.keys() - {"provider", *judge.takes}
    allowed = listed(key for key in type(judge).model_fields if key not in refused)
    for key in judge.model_dump(include=refused, exclude_defaults=True):
        yield Mistake(f"{judge.provider} does not take it. Allowed here: {allowed}", key)
    yield from judge.mistakes(rewriting)
