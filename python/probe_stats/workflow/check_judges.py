"""Whether each judge and the rewriter name a known provider, with the keys that it takes."""

from collections.abc import Iterator

from probe_stats.errors import InputError, listed, quoted
from probe_stats.llm.providers import PROVIDERS
from probe_stats.study.config import Config
from probe_stats.study.config.judges import Judge

_LOCAL_KEYS = {"baseline": ["provider"], "simulated": ["provider", "effects", "noise"]}
_LLM_KEYS = [key for key in Judge.model_fields if key not in ("effects", "noise")]
_OUR_FIELDS = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens")


def check_judges(config: Config, required: bool = False) -> None:
    """Raise one InputError that names every mistake by its key. Needs no API key."""
    if required and not config.judges:
        raise InputError("study.toml names no judge. Add one under [judges.NAME].")
    faults = [
        f"judges.{name}.{fault}"
        for name, judge in config.judges.items()
        for fault in _faults(judge, [*PROVIDERS, *_LOCAL_KEYS], (*_OUR_FIELDS, "temperature"))
    ]
    if config.rewriter:
        faults += [f"rewriter.{f}" for f in _faults(config.rewriter, [*PROVIDERS], _OUR_FIELDS)]
    if faults:
        raise InputError("\n".join(f"study.toml, {fault}" for fault in faults))


def _faults(judge: Judge, providers: list[str], reserved: tuple[str, ...]) -> Iterator[str]:
    if judge.provider not in providers:
        yield f"provider: should be one of {listed(providers)}, not {quoted(judge.provider)}."
        return
    allowed = _LOCAL_KEYS.get(judge.provider, _LLM_KEYS)
    for key in judge.model_dump(exclude_defaults=True):
        if key not in allowed:
            yield f"{key}: {judge.provider} does not take it. Allowed here: {listed(allowed)}."
    if judge.provider not in PROVIDERS:
        return
    if judge.model is None:
        yield "model: this key is required."
    if judge.base_url is None and PROVIDERS[judge.provider].base_url is None:
        yield "base_url: this key is required."
    if judge.price is None:
        yield (
            "price: the budget needs it, per million tokens, as in "
            "price = { input = 2, output = 8 }. Give 0 for a server that is free."
        )
    for key in judge.extra:
        if key in reserved:
            yield f"extra.{key}: probe-stats sets this field itself."
