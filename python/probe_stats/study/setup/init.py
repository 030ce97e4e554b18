"""Start a study folder."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, catalogue, current_language, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.resources import PROMPTS
from probe_stats.core.tables import write_file
from probe_stats.study.folder.config import parse_config
from probe_stats.study.folder.study_folder import StudyFolder

DEMO = "probe-stats-demo"  # the usual name of its folder


def numbered(stem: str) -> Iterator[str]:
    """Names for something new, until one is vacant: stem, stem-2, stem-3."""
    return (stem if n == 1 else f"{stem}-{n}" for n in itertools.count(1))


def init(root: Path, language: str = "zh", settings: str | None = None) -> StudyFolder:
    """Write study.toml and the prompts. `settings` is a study.toml to use in place of ours."""
    if (root / "study.toml").exists():
        raise InputError("init-exists", folder=root)
    settings = settings or starter_settings(language)
    language = parse_config(settings).language
    for source in sorted(PROMPTS.rglob("*")):
        target = root / "prompts" / source.relative_to(PROMPTS)
        if source.stem == f"template.{language}":
            target = target.with_stem("template")
        elif source.stem.startswith("template."):
            continue
        if source.is_file() and not target.exists():
            write_file(target, source.read_bytes())
    if not (root / ".gitignore").exists():
        write_file(root / ".gitignore", f"# {words(Message('init-ignored'))}\n/private/\n/forms/\n")
    # Last, so that an interrupted start can be run again.
    write_file(root / "study.toml", settings)
    return StudyFolder(root)


def started(root: Path) -> Outcome:
    said = Message("init-started", folder=root)
    return Outcome([said], next=[Message("init-next"), Message("init-then")])


def starter_settings(language: str) -> str:
    """For essays in `language`, with comments in the user's own."""
    from jinja2 import Template

    source = (catalogue.FOLDER / current_language() / "study.toml.jinja").read_text("utf-8")
    return Template(source, trim_blocks=True, keep_trailing_newline=True).render(language=language)
