"""Change study.toml and the prompts. Comments are kept, and a change that does not load is not."""

import re
import secrets
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from probe_stats.collect.calls import REWRITER
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.wire import address, key_variables
from probe_stats.collect.records import text_hash
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.resources import DATA
from probe_stats.core.tables import fold, read_text, write_file
from probe_stats.study.folder.config import RESERVED, Config, parse_config
from probe_stats.study.folder.locking import changing
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.folder.upgrade import SETTINGS
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.gate_state import gate_prompt
from probe_stats.study.scoring.slots import judge_prompts, study_prompt
from probe_stats.study.setup.init import numbered


def presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads(read_text(DATA / "presets.toml"))


def set_values(study: StudyFolder, values: Mapping[tuple[str, ...], object]) -> StudyFolder:
    """Each key is a path, such as ("budget", "cap"). None removes it."""
    with changing(study.root):
        toml = tomlkit.parse(before := read_text(study.root / SETTINGS))
        for (*tables, key), value in values.items():
            table: Any = toml
            for name in tables:
                table = table.setdefault(name, tomlkit.table())
            if value is None:
                table.pop(key, None)
            else:
                table[key] = _inline(value)
        return replace_text(study.root, SETTINGS, tomlkit.dumps(toml), text_hash(before))


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    (table := tomlkit.inline_table()).update(value)
    return table


def set_model(study: StudyFolder, name: str, keys: Mapping[str, object] | None) -> StudyFolder:
    """Add or change a judge or the rewriter. Keys that are not named stay. None removes it."""
    table = (name,) if name == REWRITER else ("judges", name)
    if keys is None:
        return set_values(study, {table: None})
    return set_values(study, {(*table, key): value for key, value in keys.items()})


def save_model(
    study: StudyFolder,
    name: str,
    preset: str,
    keys: dict[str, Any],
    is_other_key: Callable[[Judge], bool] | None,
) -> tuple[str, Judge]:
    """Change the model `name`, or add one from a preset. `keys` are model, base_url and price.

    If it comes with an API key, `is_other_key` says whether a model has a different one.
    """
    keys = keys | {"base_url": keys["base_url"] and keys["base_url"].rstrip("/")}
    if old := study.config.models.get(name):
        kept = old.price.model_dump(exclude_none=True) if old.price else {}
        keys = keys | {"price": kept | keys["price"]}
    elif about := presets().get(preset):
        keys = {"provider": about["provider"], **keys}
        if name != REWRITER:
            name = vacant_name(study.config, preset if "model" in about else keys["model"] or "")
    else:
        raise InputError("app-stale-form")
    others = (study := set_model(study, name, keys)).config.models
    new = others.pop(name)
    called = [judge for judge in others.values() if judge.provider in PROVIDERS]
    variable = _key_variable(new, called, is_other_key)
    return name, set_model(study, name, {"api_key_env": variable}).config.models[name]


def _key_variable(
    model: Judge, others: list[Judge], is_other_key: Callable[[Judge], bool] | None
) -> str | None:
    """Its own, or else a neighbour's. Models share one only if they have one server and one key."""

    def differs(other: Judge) -> bool:
        return address(other) != address(model) or bool(is_other_key and is_other_key(other))

    barred = {variable for other in filter(differs, others) for variable in key_variables(other)}
    for source in (model, *others):
        if (own := key_variables(source)) and barred.isdisjoint(own):
            return model.api_key_env if own == key_variables(model) else own[0]
    needs_one = is_other_key or key_variables(model)
    return f"PROBE_STATS_KEY_{secrets.token_hex(4).upper()}" if needs_one else None


def vacant_name(config: Config, stem: str) -> str:
    taken = {*map(fold, config.judges), *RESERVED["judges"]}
    stem = re.sub(r"[^\w.]+", "-", stem.rpartition("/")[2]).strip("-")[:40] or "judge"
    return next(name for name in numbered(stem) if fold(name) not in taken)


def set_workload(study: StudyFolder, teachers: int, essays: int, conditions: list[str]) -> None:
    if not conditions:
        raise InputError("rate-no-condition")
    some = None if conditions == list(study.config.probes) else conditions
    values = {"count": teachers, "essays": essays, "conditions": some}
    set_values(study, {("teachers", key): value for key, value in values.items()})


def editable(root: Path) -> list[str]:
    prompts = (path for path in sorted((root / "prompts").rglob("*")) if path.is_file())
    return [SETTINGS, *(path.relative_to(root).as_posix() for path in prompts)]


def replace_text(root: Path, name: str, text: str, was: str) -> StudyFolder:
    """`was` is the hash of the text that was edited, so that no one else's change is lost."""
    if name not in editable(root):
        raise InputError("setup-not-editable", name=name)
    with changing(root):
        if text_hash(before := read_text(root / name)) != was:
            raise Stopped("setup-changed-meanwhile", name=name)
        if name == SETTINGS:
            check_judges(parse_config(text))
        write_file(root / name, text)
        try:
            study = StudyFolder(root)
            if name != SETTINGS:
                study_prompt(study), gate_prompt(study), judge_prompts(study)
        except BaseException:
            write_file(root / name, before)
            raise
    return study
