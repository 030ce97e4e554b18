"""One self-contained page that works offline and can reach no server."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from probe_stats.tables import write_file

_TEMPLATES = Path(__file__).with_name("templates")


@cache
def wording(form: str, language: str) -> dict[str, Any]:
    """The words of the "review" or the "rating" form, with those that both share."""
    tables = tomllib.loads((_TEMPLATES / f"wording.{language}.toml").read_text(encoding="utf-8"))
    return {**tables["shared"], **tables[form]}


def write_page(path: Path, form: str, language: str, **data: Any) -> None:
    """Users' text enters as escaped HTML or as JSON, and scripts set it only as text."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    data = {**data, "language": language, "name": path.stem, "say": wording(form, language)}
    write_file(path, pages.get_template(f"{form}.html").render(data, data=data))
