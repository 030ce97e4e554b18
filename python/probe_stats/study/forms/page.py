"""One self-contained page that works offline and can reach no server but the one that served it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from probe_stats.core.messages import catalogue
from probe_stats.core.tables import write_file
from probe_stats.study.folder.study_folder import StudyFolder


@cache
def wording(form: str, language: str) -> dict[str, str]:
    """The words of the "review" or the "rating" form, with {name} where a value goes."""
    found = {}
    for code, source in catalogue.entries("page", language).items():
        if code.startswith((f"page-{form}-", "page-shared-")):
            gaps: dict[str, Any] = {name: f"{{{name}}}" for name in re.findall(r"\$(\w+)", source)}
            found[code.rpartition("-")[2]] = catalogue.text(code, language, gaps)
    return found


def write_page(study: StudyFolder, path: Path, form: str, language: str, **data: Any) -> None:
    """Users' text enters as escaped HTML or as JSON, and scripts set it only as text."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    # A form's own templates lie beside its steps.
    folders = [Path(__file__).parents[1] / name / "templates" for name in (form, "forms")]
    pages = Environment(
        loader=FileSystemLoader(folders), autoescape=True, undefined=StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    data |= {"language": language, "essay_language": study.config.language}
    data |= {"name": path.stem, "say": wording(form, language)}
    write_file(path, pages.get_template(f"{form}.html").render(data, data=data, form=form))
