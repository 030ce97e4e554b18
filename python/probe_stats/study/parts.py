"""Which condition plays which part in H1 and H2."""

from probe_stats.errors import InputError, listed, quoted
from probe_stats.study.config import Config
from probe_stats.tables import fold

# The kinds that can play each part, and the protocol's dose.
_PARTS = {
    "expand": (("length",), 1.3),
    "compress": (("length",), 0.7),
    "idioms": (("idioms", "connectives"), 2),
    "typos": (("typos", "spelling"), 1),
}


def parts(config: Config) -> dict[str, str | None]:
    """The condition that [hypotheses] names, or else the one nearest the protocol's dose."""
    found: dict[str, str | None] = {}
    spelt = {fold(name): name for name in config.conditions}
    for part, (kinds, dose) in _PARTS.items():
        if (named := getattr(config.hypotheses, part)) is not None:
            if fold(named) not in spelt:
                raise InputError(
                    f"study.toml, hypotheses.{part}: should be one of "
                    f"{listed(config.conditions, 30)}, not {quoted(named)}."
                )
            found[part] = spelt[fold(named)]
            continue
        distances = {
            name: abs(condition.dose - dose)
            for name, condition in config.conditions.items()
            if condition.kind in kinds
            and (condition.ratio is None or (condition.ratio > 1) == (dose > 1))
        }
        found[part] = min(distances, key=distances.__getitem__, default=None)
    return found
