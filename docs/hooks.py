"""MkDocs hooks that fill the reference from the code, and add two pages from the root.

A line `<!-- generated: NAME -->` in a page is replaced by what `SECTIONS[NAME]` gives.
"""

import dataclasses
import inspect
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin
from unittest.mock import patch

import click
import tomlkit
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from pydantic import BaseModel
from pydantic.fields import FieldInfo

import probe_stats as ps
from probe_stats.auditing.result import COLUMNS as AUDIT_COLUMNS
from probe_stats.cli import cli
from probe_stats.collect.calls import Call, Reading, Reservation
from probe_stats.collect.judges.judge import Effects, Judge
from probe_stats.collect.llm.prices import Price
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.records import Essay, Variant
from probe_stats.collect.registry import JUDGES, PERTURBATIONS
from probe_stats.core.messages import Message, catalogue
from probe_stats.core.output.table import meaning
from probe_stats.effects.fit.paired import EFFECT_COLUMNS
from probe_stats.effects.verdicts.decide import VERDICT_COLUMNS
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.records import Deviation, Freeze, Rating, Review
from probe_stats.study.folder.registration import Registration
from probe_stats.study.results.files import FILES, TABLES
from probe_stats.study.scoring.gate_state import Attempt
from probe_stats.study.setup.init import starter_settings

ROOT = Path(__file__).parents[1]
ROOT_PAGES = ("README.zh.md", "CONTRIBUTING.md")
RECORDS: dict[str, type[BaseModel]] = {
    "essays.jsonl": Essay,
    "freeze.json": Freeze,
    "variants.jsonl": Variant,
    "reviews.jsonl": Review,
    "ratings.jsonl": Rating,
    "calls.jsonl": Call,
    "readings.jsonl": Reading,
    "reservations.jsonl": Reservation,
    "gate.jsonl": Attempt,
    "registration.json": Registration,
    "deviations.jsonl": Deviation,
}
LIMITS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
TYPES = {
    "list": "a list",
    "tuple": "a list",
    "dict": "a table",
    "bool": "true or false",
    "float": "a number",
    "int": "a whole number",
    "str": "text",
}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name in ROOT_PAGES:
        text = (ROOT / name).read_text("utf-8")
        text = text.replace("](docs/", "](").replace("](README.md", "](index.md")
        files.append(File.generated(config, name, content=text))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    for name in ROOT_PAGES:  # on the site they lie one folder further down
        markdown = markdown.replace(f"../{name}", name)
    with patch.dict(os.environ, PROBE_STATS_LANGUAGE="en"):
        marker = r"(?m)^<!-- generated: (\w+) -->$"
        return re.sub(marker, lambda found: "\n\n".join(SECTIONS[found[1]]()), markdown)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return " ".join(str(value or "").split()).replace("|", r"\|").replace("<", "&lt;")

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def names(of: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in of)


def comment(model: type, name: str) -> str:
    """The comment at the end of the line that declares a field."""
    for owner in model.__mro__:
        if owner.__module__.startswith("probe_stats") and name in inspect.get_annotations(owner):
            module = inspect.getsource(sys.modules[owner.__module__])
            body = module.partition(f"\nclass {owner.__name__}(")[2].partition("\n\n\n")[0]
            found = re.search(rf"(?m)^    {name}: .*  # (.*)", body)
            return found[1] if found else ""
    return ""


def commands(command: click.Command = cli, parent: click.Context | None = None) -> Iterator[str]:
    context = command.context_class(
        command, parent, command.name, terminal_width=96, max_content_width=96
    )
    if parent:
        path = context.command_path.split()[1:]
        yield f"{'#' * (len(path) + 1)} {' '.join(path)}"
    yield f"```text\n{context.get_help()}\n```"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), context)


def is_model(kind: object) -> bool:
    return inspect.isclass(kind) and issubclass(kind, BaseModel)


def allowed(field: FieldInfo) -> str:
    kind = field.annotation
    if get_origin(kind) is Literal:
        return names(get_args(kind))
    written = re.findall(r"\w+", str(kind))
    said = [next((TYPES[word] for word in written if word in TYPES), "a table")]
    for rule in field.metadata:
        said += [f"{word} {getattr(rule, k):g}" for k, word in LIMITS.items() if hasattr(rule, k)]
    return ", ".join(said)


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if isinstance(field.default, BaseModel) or field.default_factory:
        return ""
    if field.default in (None, "", [], {}):
        return ""
    return f"`{tomlkit.item(field.default).as_string()}`"


def template_comments(heading: str) -> dict[str, str]:
    """What the template says beside each key of one of its tables."""
    text = re.sub(r"(?m)^# ", "", starter_settings("zh"))
    part = text.partition(f"\n[{heading}]\n")[2] if heading else text
    return dict(re.findall(r"(?m)^(\w+) = .*? # (.*)", part.partition("\n[")[0]))


def keys(model: type[BaseModel], only: Iterable[str] = (), heading: str | None = None) -> str:
    notes = {} if heading is None else template_comments(heading)
    fields = {key: model.model_fields[key] for key in only or model.model_fields}
    rows = [
        (f"`{key}`", allowed(field), default(field), notes.get(key) or comment(model, key))
        for key, field in fields.items()
    ]
    return table(["Key", "Values", "Default", "Note"], rows)


def settings() -> Iterator[str]:
    fields = Config.model_fields
    parts = {key: field.annotation for key, field in fields.items() if is_model(field.annotation)}
    apart = {*parts, "conditions", "judges", "rewriter"}
    yield from ("## General", keys(Config, [key for key in fields if key not in apart], ""))
    for key, model in parts.items():
        yield from (f"## {key}", keys(model, heading=key))
    yield "## conditions\n\n[Make the variants](../how-to/variants.md) explains each `kind`."
    rows = [
        (f"`{kind}`", ", ".join(model.languages), *cells)
        for kind, model in sorted(PERTURBATIONS.kinds.items())
        for cells in [
            (f"`{key}`", allowed(field), default(field))
            for key, field in model.model_fields.items()
            if key != "kind"
        ]
        or [("", "", "")]
    ]
    yield table(["`kind`", "Languages", "Key", "Values", "Default"], rows)
    yield "## judges\n\n[Set up judges](../how-to/judges.md) explains them, and `[rewriter]`."
    for model in dict.fromkeys(JUDGES.kinds.values()):
        yield "### " + ", ".join(name for name, own in JUDGES.kinds.items() if own is model)
        own_keys = [key for key in model.model_fields if key not in Judge.model_fields]
        yield keys(model, [*own_keys, *sorted(model.takes), "restart"])
    yield from ("### price", keys(Price), "### effects", keys(Effects), "### Default addresses")
    addresses = [(f"`{name}`", f"`{p.base_url}`") for name, p in PROVIDERS.items() if p.base_url]
    yield table(["`provider`", "`base_url`"], addresses)
    yield f"## The template\n\n```toml\n{starter_settings('zh')}```"


def about(file: str) -> str:
    return Message(f"codebook-file-{file.replace('.', '_')}")


def files() -> Iterator[str]:
    row_keys = {f"{name}.csv": names(columns) for name, columns in TABLES.items()}
    rows = [(f"`{name}`", about(name), row_keys.get(name)) for name in FILES]
    yield table(["File", "Holds", "One row for each"], rows)
    yield "A bundle adds these files:"
    added = ("README.txt", "CODEBOOK.txt", "CITATION.cff", "bundle.json", "SHA256SUMS")
    yield table(["File", "Holds"], [(f"`{name}`", about(name)) for name in added])


def described(name: str, columns: Iterable[str]) -> Iterator[str]:
    yield table(["Column", "Meaning"], [(f"`{own}`", meaning(name, own)) for own in columns])


def columns() -> Iterator[str]:
    codebook = (catalogue.FOLDER / "en" / "codebook.ftl").read_text("utf-8")
    rows = [
        (f"`{name}`", f"`{file}`" if file else "", meaning(file, name))
        for file, name in re.findall(r"(?m)^codebook-column-(?:(\w+)-)?(\w+) =", codebook)
    ]
    yield table(["Column", "Only in", "Meaning"], sorted(rows))
    yield "Other names are made from these. Here X is any column:"
    parts = re.findall(r"(?m)^codebook-(suffix|prefix)-(\w+) =", codebook)
    made = [
        (
            f"`X_{part}`" if side == "suffix" else f"`{part}_X`",
            Message(f"codebook-{side}-{part}", base="X", meaning="X."),
        )
        for side, part in parts
    ]
    yield table(["Column", "Meaning"], made)


def audit() -> Iterator[str]:
    yield table(["Table", "Columns"], [(f"`{n}`", names(own)) for n, own in AUDIT_COLUMNS.items()])


def records() -> Iterator[str]:
    for file, model in RECORDS.items():
        rows = [
            (f"`{name}`", meaning(Path(file).stem, name) or comment(model, name), choices(field))
            for name, field in model.model_fields.items()
        ]
        yield from (f"## {file}", about(file), table(["Field", "Meaning", "One of"], rows))


def choices(field: FieldInfo) -> str:
    return allowed(field) if get_origin(field.annotation) is Literal else ""


def docstring(of: object) -> str:
    text = inspect.getdoc(of) or ""
    return re.sub(r"(?ms)^>>> .*?(?=\n\n|\Z)", r"```pycon\n\g<0>\n```", text)


def signature(name: str, function: Any) -> str:
    """Without the annotations, whose names are internal."""
    whole = inspect.signature(function)
    given = [p.replace(annotation=p.empty) for p in whole.parameters.values() if p.name != "self"]
    bare = re.sub(r"=<.*?>(?=[,)])", "=...", str(inspect.Signature(given)))
    return f"`{name}{bare}`"


def python() -> Iterator[str]:
    public = {name: getattr(ps, name) for name in ps.__all__ if name != "__version__"}
    for name, own in sorted(public.items(), key=lambda item: inspect.isclass(item[1])):
        yield f"## ps.{name}"
        if inspect.isfunction(own) or own in (ps.Study, ps.Rules):
            yield signature(f"ps.{name}", own)
        yield docstring(own)
        if dataclasses.is_dataclass(own):
            fields = [field.name for field in dataclasses.fields(own)]
            yield f"Fields: {names(field for field in fields if not field.startswith('_'))}."
        for method, function in vars(own).items() if inspect.isclass(own) else ():
            if inspect.isfunction(function) and not method.startswith("_") and function.__doc__:
                yield f"### {name}.{method}"
                yield from (signature(method, function), docstring(function))


SECTIONS = {
    **{own.__name__: own for own in (commands, settings, files, columns, audit, records, python)},
    "effects": lambda: described("effects", EFFECT_COLUMNS),
    "verdicts": lambda: described("hypotheses", VERDICT_COLUMNS),
}
