"""Whether each judge and the rewriter have the keys that their kind takes and needs."""

import os
from collections.abc import Iterator

from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.wire import holds_key
from probe_stats.collect.registry import JUDGES
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.settings import Mistake
from probe_stats.study.folder.config import Config


def check_judges(config: Config, required: bool = False) -> None:
    """Raise one InputError that names every mistake by its key. Needs no API key."""
    if required and not config.judges:
        raise InputError("config-no-judge")
    tables = {f"judges.{name}": judge for name, judge in config.judges.items()}
    if config.rewriter:
        tables["rewriter"] = config.rewriter
    keys = [os.environ.get(judge.api_key_env or "", "") for judge in tables.values()]
    named = {"title": config.title, **{f"judges.{name[:3]}…": name for name in config.judges}}
    for table, judge in tables.items():
        named |= {f"{table}.{key}": getattr(judge, key) or "" for key in ("model", "api_key_env")}
    # From these, a key would spread to the records and the report.
    if place := next((place for place, text in named.items() if holds_key(text, keys)), None):
        what = Message("call-key-misplaced")
        raise InputError("config-mistake", file="study.toml", key=place, what=what)
    faults = [
        Message("config-mistake", file="study.toml", key=f"{table}.{mistake.key}", what=mistake)
        for table, judge in tables.items()
        for mistake in _mistakes(config, judge, rewriting=table == "rewriter")
    ]
    if faults:
        raise InputError(joined(faults, "line"))


def _mistakes(config: Config, judge: Judge, rewriting: bool) -> Iterator[Mistake]:
    if rewriting and not judge.can_rewrite:
        able = listed(name for name, kind in JUDGES.kinds.items() if kind.can_rewrite)
        yield Mistake("provider", "config-one-of", allowed=able, given=quoted(judge.provider))
        return
    refused = Judge.model_fields.keys() - {"provider", "restart", *judge.takes}
    allowed = listed(key for key in type(judge).model_fields if key not in refused)
    for key in judge.model_dump(include=refused, exclude_defaults=True):
        yield Mistake(key, "config-not-taken", provider=judge.provider, allowed=allowed)
    whole = all(end >= 0 and end % 1 == 0 for end in config.scale.ends)
    if judge.probabilities and (rewriting or config.pairwise or not whole):
        yield Mistake("probabilities", "config-probabilities")
    yield from judge.mistakes(rewriting)
