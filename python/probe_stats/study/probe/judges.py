"""The judges of a probe: the grader that the user names, and the same under further prompts."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from probe_stats.collect.judges.kinds.baseline import MIN_ESSAYS
from probe_stats.collect.judges.prompts import load_prompt
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.wire import KEY_VARIABLE
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.resources import DATA
from probe_stats.core.tables import fold, read_text, write_file
from probe_stats.study.corpus.word import read_word
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.slots import study_prompt
from probe_stats.study.setup.init import numbered
from probe_stats.study.setup.settings import presets, set_values, vacant_name

STAND_IN = "baseline"
_MAX_PROMPT_BYTES = 1_000_000
_ESSAY_LINE = re.compile(r".*\{\{\s*essay\s*\}\}.*")
_TEMPLATE = re.compile(r"[{｛]\s*(essay|title|task|rubric)\s*[}｝]", re.I)  # mistyped ones too
_RUBRIC = re.compile(r"\{\{\s*rubric\s*\}\}")
_OWN_TEMPLATE = "prompts/probe/grader/template.txt"
_WHO = ("provider", "model", "base_url", "command")  # another of these is another grader
Table = dict[str, Any]  # of study.toml


@dataclass(frozen=True, kw_only=True)
class Grader:
    """As the user names it. `price` is of a million tokens in, and of a million out."""

    url: str | None = None
    model: str | None = None
    preset: str | None = None
    command: str | Sequence[str] | None = None
    price: tuple[float, float] | None = None

    def table(self) -> Table | None:
        """Its keys in study.toml. None if no grader is named."""
        if self.command:
            if self.url or self.preset or self.price:
                raise InputError("probe-one-grader")
            return {"provider": "command", "command": _words(self.command), "model": self.model}
        if not any(astuple(self)):
            return None
        known, url = presets(), (self.url or "").rstrip("/").removesuffix("/chat/completions")
        if self.preset not in (None, *known):
            raise InputError("probe-no-preset", given=quoted(self.preset), known=listed(known))
        addresses = {
            (PROVIDERS[p["provider"]].base_url or "").rstrip("/"): p for p in known.values()
        }
        preset = known[self.preset] if self.preset else addresses.get(url, addresses[""])
        provider, model = PROVIDERS[preset["provider"]], self.model or preset.get("model")
        if not (url or provider.base_url):
            raise InputError("probe-no-url", known=listed(known))
        if url and not re.match(r"https?://([^/\[\]]+|\[[\w:]+\](:\d+)?)(/|$)", url):
            raise InputError("probe-not-an-address", given=quoted(url, 80))
        if not model:
            raise InputError("probe-no-model")
        has_key = (
            url and os.getenv(KEY_VARIABLE) and not any(map(os.getenv, provider.key_variables))
        )
        return {
            "provider": preset["provider"],
            "model": model,
            "base_url": url if url not in addresses or (self.preset and url) else None,
            "api_key_env": KEY_VARIABLE if has_key else None,
            "price": self.price and dict(zip(("input", "output"), self.price, strict=True)),
        }


def _usual_price(table: Table) -> Table:
    """That of a preset's model, or nothing on this computer."""
    from probe_stats.collect.llm.proxy import is_local  # loads the SDK

    for preset in presets().values():
        if (preset["provider"], preset.get("model")) == (table["provider"], table["model"]):
            return preset["price"]
    url = table.get("base_url") or PROVIDERS[table["provider"]].base_url or ""
    if not is_local(urlsplit(url).hostname or ""):
        raise InputError("probe-no-price", model=table["model"])
    return {"input": 0, "output": 0}


def _words(command: str | Sequence[str]) -> list[str]:
    """It will run in the study's folder, so a file that it names from here gets its whole path."""
    if isinstance(command, str):
        try:
            command = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
        except ValueError:
            raise InputError("probe-open-quote") from None
    return [str(Path(w).absolute()) if os.path.isfile(w) else w for w in command]  # noqa: PTH113


def has_answers(study: StudyFolder) -> bool:
    """Whether a grader that had to be called has scored."""
    called = {name for name, judge in study.config.judges.items() if judge.is_called}
    return any(call.judge in called and call.score is not None for call in read_receipts(study))


def set_grader(study: StudyFolder, table: Table) -> StudyFolder:
    """One that has scored stays. Until then a slip can be corrected, or a stand-in replaced."""
    name, old = next(iter(study.config.judges.items()), ("", None))
    held = old.model_dump(exclude_unset=True) if old else {}
    is_same = all(held.get(key) == table.get(key) for key in _WHO)
    if not is_same and has_answers(study):
        raise InputError("probe-other-grader", folder=study.root, judge=name)
    table = {key: value for key, value in table.items() if value is not None}
    if table["provider"] in PROVIDERS and "price" not in table and not is_same:
        table["price"] = _usual_price(table)
    if is_same:
        return set_values(study, _keys(name, table))
    # The grader is the first judge, so the user's other judges are written again after it.
    study = set_values(without_prompts(study), {("judges", name): None})
    values = {("judges",): None} | _keys(
        vacant_name(study.config, table.get("model", "command")), table
    )
    for other, judge in study.config.judges.items():
        values |= _keys(other, judge.model_dump(exclude_unset=True))
    return set_values(study, values)


def _keys(judge: str, table: Table) -> dict[tuple[str, ...], object]:
    return {("judges", judge, key): value for key, value in table.items()}


def with_stand_in(study: StudyFolder) -> StudyFolder:
    """Only while there is no grader: the built-in scorer, trained if there are marks enough."""
    if (names := [*study.config.judges]) not in ([], [STAND_IN]):
        return set_values(study, {("judges", STAND_IN): None}) if names[0] == STAND_IN else study
    marked = sum(essay.human_score is not None for essay in study.frozen().values())
    provider = "baseline" if marked >= MIN_ESSAYS else "word-count"
    return set_values(study, {("judges", STAND_IN, "provider"): provider})


def read_prompt(path: Path) -> str:
    is_word = path.suffix.lower() == ".docx"
    text = read_word(path, _MAX_PROMPT_BYTES)[0] if is_word else read_text(path, _MAX_PROMPT_BYTES)
    return re.sub(r"\r\n?", "\n", text)


def remedies(study: StudyFolder) -> Iterator[tuple[str, str]]:
    """By name, the grader's template with a remedy after the essay, where it is read last."""
    template = _template(study)
    for path in sorted((DATA / "remedies").glob(f"*.{study.config.language}.txt")):
        remedy = read_text(path).strip()
        yield path.name.partition(".")[0], _ESSAY_LINE.sub(rf"\g<0>\n\n{remedy}", template, 1)


def added_prompts(study: StudyFolder) -> dict[str, str]:
    """The judges that `set_prompts` added, with their prompts' names. A renamed one is kept."""
    stems = {name: name.rpartition("+")[2] for name in study.config.judges if "+" in name}
    return {n: stem for n, stem in stems.items() if _file(stem) in study.config.judges[n].files}


def _file(stem: str) -> str:
    """In a folder of its own, so that no prompt of the user's is written over."""
    return f"prompts/probe/{stem}.txt"


def without_prompts(study: StudyFolder) -> StudyFolder:
    """Their calls stay on record."""
    return set_values(study, {("judges", name): None for name in added_prompts(study)})


def set_rubric(study: StudyFolder, text: str) -> StudyFolder:
    """The study's rubric; or the grader's own template, if the text is a whole one."""
    grader = _prompted(study)
    part, text = _checked(study, text, _OWN_TEMPLATE)
    if part == "template":
        write_file(study.root / _OWN_TEMPLATE, text)
        return set_values(study, {("judges", grader, "template"): _OWN_TEMPLATE})
    write_file(study.root / f"prompts/scoring/rubric.{study.config.language}.txt", text)
    was_whole = study.config.judges[grader].template == _OWN_TEMPLATE
    return set_values(
        study, _keys(grader, {"rubric": None} | ({"template": None} if was_whole else {}))
    )


def set_prompts(study: StudyFolder, prompts: Sequence[tuple[str, str]]) -> StudyFolder:
    """A further judge GRADER+NAME for each name and text."""
    values: dict[tuple[str, ...], object] = {}
    files: dict[str, str] = {}
    taken = {*map(fold, study.config.judges), *study.config.files}
    for given, text in prompts:
        grader = _prompted(study)
        stems = numbered(re.sub(r"[\W_]+", "-", given).strip("-")[:40].lower() or "prompt")
        stem = next(s for s in stems if not {fold(f"{grader}+{s}"), _file(s)} & {*taken, *files})
        part, files[_file(stem)] = _checked(study, text, _file(stem))
        table = study.config.judges[grader].model_dump(exclude_unset=True)
        if part == "rubric" and not _RUBRIC.search(_template(study)):
            del table["template"]  # the grader's own has no place for a rubric
        values |= _keys(f"{grader}+{stem}", table | {part: _file(stem)})
    for file, text in files.items():
        write_file(study.root / file, text)
    return set_values(study, values)


def _prompted(study: StudyFolder) -> str:
    """The grader's name, if it is given a prompt."""
    name, judge = next(iter(study.config.judges.items()), (STAND_IN, None))
    if judge is None or "template" not in judge.takes:
        raise InputError("probe-takes-no-prompt", judge=name)
    return name


def _template(study: StudyFolder) -> str:
    return study_prompt(study, next(iter(study.config.judges.values()))).template


def _checked(study: StudyFolder, text: str, file: str) -> tuple[str, str]:
    """Whether it is a "template", which holds {{essay}}, or a "rubric"; and the text to write.

    It is checked before it is written, so that a faulty one leaves no trace.
    """
    part = "template" if _TEMPLATE.search(text) else "rubric"
    if part == "template" and "json" not in text.lower():  # so that the reply can be read
        text += "\n\n" + study.prompt("scoring/template.txt").strip().rpartition("\n\n")[2]

    def read(name: str) -> str:
        return text if f"prompts/{name}" == file else study.prompt(name)

    config, own = study.config, (file, None) if part == "template" else (None, file)
    load_prompt(read, "scoring", f"rubric.{config.language}", config.scale, *own)
    return part, text
