"""Change study.toml and the prompts. Comments are kept, and a change that does not load is not."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from probe_stats.collect.judges.client import REWRITER
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.records import text_hash
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.resources import DATA
from probe_stats.core.tables import fold, read_text, write_file
from probe_stats.study.folder.config import RESERVED, Config, parse_config
from probe_stats.study.folder.locking import changing
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.gate_state import gate_prompt
from probe_stats.study.scoring.slots import judge_prompts, study_prompt
from probe_stats.study.setup.init import numbered

SETTINGS = "study.toml"


def presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads(read_text(DATA / "presets.toml"))


def models(config: Config) -> dict[str, Judge]:
    """The judges, and the rewriter under the name that its calls are recorded with."""
    return config.judges | ({REWRITER: config.rewriter} if config.rewriter else {})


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
    study: StudyFolder, name: str, preset: str, keys: dict[str, Any], has_key: bool
) -> tuple[str, Judge]:
    """Change the model `name`, or add one from a preset. `keys` are model, base_url and price."""
    if old := models(study.config).get(name):
        kept = old.price.model_dump(exclude_none=True) if old.price else {}
        keys = keys | {"price": kept | keys["price"]}
    elif about := presets().get(preset):
        keys = {"provider": about["provider"], **keys}
        if name != REWRITER:
            name = vacant_name(study.config, preset if "model" in about else keys["model"] or "")
    else:
        raise InputError("app-stale-form")
    if has_key and keys["base_url"] and not (old and old.api_key_env):
        keys["api_key_env"] = f"PROBE_STATS_KEY_{text_hash(keys['base_url'])[:8].upper()}"
    return name, models(set_model(study, name, keys).config)[name]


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
