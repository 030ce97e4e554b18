"""Which condition plays which part in H1 and H2."""

from probe_stats.errors import InputError, listed, quoted
from probe_stats.study.config import Config
from probe_stats.tables import fold

_PROTOCOL_DOSES = {"expand": 1.3, "compress": 0.7, "idioms": 2, "typos": 1}


def parts(config: Config) -> dict[str, str | None]:
    """The condition that [hypotheses] names, or else the one nearest the protocol's dose."""
    found: dict[str, str | None] = {}
    spelt = {fold(name): name for name in config.conditions}
    for part, dose in _PROTOCOL_DOSES.items():
        if (named := getattr(config.hypotheses, part)) is not None:
            if fold(named) not in spelt:
                names = listed(config.conditions, 30)
                raise InputError("file-unknown-part", part=part, names=names, given=quoted(named))
            found[part] = spelt[fold(named)]
            continue
        distances = {
            name: abs(condition.dose - dose)
            for name, condition in config.conditions.items()
            if part in (condition.name, condition.part)
        }
        found[part] = min(distances, key=distances.__getitem__, default=None)
    return found
