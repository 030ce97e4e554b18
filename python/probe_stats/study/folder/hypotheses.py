"""Which condition plays which part in H1 and H2, and in a dose curve."""

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import fold
from probe_stats.effects.questions.question import Series
from probe_stats.study.folder.config import Config

PROTOCOL_DOSES = {"expand": 1.3, "compress": 0.7, "idioms": 2, "typos": 1}


def parts(config: Config) -> dict[str, str | None]:
    """The condition that [hypotheses] names, or else the one nearest the protocol's dose."""
    found: dict[str, str | None] = {}
    spelt = {fold(name): name for name in config.conditions}
    for part in PROTOCOL_DOSES:
        if (named := getattr(config.hypotheses, part)) is not None:
            if fold(named) not in spelt:
                names = listed(config.conditions, 30)
                raise InputError("file-unknown-part", part=part, names=names, given=quoted(named))
            found[part] = spelt[fold(named)]
            continue
        found[part] = next(iter(nearest(config, part)), None)
    return found


def rivals(config: Config, part: str) -> list[str]:
    """The conditions that could play a part, if [hypotheses] names none."""
    if getattr(config.hypotheses, part) is not None:
        return []
    return [name for name, own in config.conditions.items() if part in (own.name, own.part)]


def nearest(config: Config, part: str) -> list[str]:
    """Those nearest the protocol's dose. `register` refuses a tie, which early releases took."""
    gaps = {n: abs(config.conditions[n].dose - PROTOCOL_DOSES[part]) for n in rivals(config, part)}
    order = sorted(gaps, key=gaps.__getitem__)
    return [name for name in order if gaps[name] - gaps[order[0]] < 1e-9]


def dose_series(config: Config) -> dict[str, Series]:
    """The conditions of each kind that has a unit, and is declared at two doses or more."""
    kinds: dict[str, dict[str, float]] = {}
    for name, condition in config.conditions.items():
        if condition.dose_unit:
            kinds.setdefault(condition.kind, {})[name] = condition.dose
    return {
        kind: Series(Message(config.conditions[next(iter(doses))].dose_unit), list(doses))
        for kind, doses in kinds.items()
        if len(set(doses.values())) > 1
    }
