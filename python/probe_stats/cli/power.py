import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from probe_stats.cli._options import FILE, FOLDER, json_option, missing_option, names_in, note
from probe_stats.cli._show import show_result
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message, words

if TYPE_CHECKING:
    from probe_stats.effects.power.api import PowerResult

_SPREAD = {"sd", "correlation"}
_FORMULA = {"effect", "n", "comparisons", "alpha", "target_power", *_SPREAD}


def _sizes(text: str, example: str = "50,100,200") -> list[int]:
    if not re.fullmatch(r"\d{1,9}(\s*[,，]\s*\d{1,9})*", text.strip()):
        raise ValueError(words(Message("power-bad-sizes", text=quoted(text), example=example)))
    return [int(size) for size in re.findall(r"\d+", text)]


def _repeats(text: str) -> list[int]:
    return _sizes(text, "1,2,3,5")


@click.command("power")
@click.option("--effect", type=float)
@click.option("--sd", type=float)
@click.option("--correlation", type=float)
@click.option("--n", type=int)
@click.option("--comparisons", type=int)
@click.option("--alpha", type=float)
@click.option("--target-power", type=float)
@click.option("--pilot", type=FILE)
@click.option("--study", "folder", type=FOLDER)
@click.option("--human-sd", type=float)
@click.option("--sizes", type=_sizes, metavar="N,N,…")
@click.option("--simulations", type=int)
@click.option("--every-contrast", is_flag=True)
@click.option("--cost-per-essay", type=float)
@click.option("--cost-per-call", type=float)
@click.option("--extra-cost", type=float)
@click.option("--budget", type=float)
@click.option("--repeats", type=_repeats, metavar="K,K,…")
@click.option("--seed", type=click.IntRange(0), metavar="N")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N")
@click.option("--out", type=FOLDER)
@click.option("--essay", metavar="COL")
@click.option("--condition", metavar="COL")
@click.option("--judge", metavar="COL")
@click.option("--repeat", metavar="COL")
@click.option("--score", metavar="COL", multiple=True)
@click.option("--baseline", metavar="NAME")
@click.option("--wide", is_flag=True)
@click.option("--sheet", metavar="NAME")
@missing_option
@click.option("--teachers", type=names_in, metavar="A,B")
@json_option
def command(folder: Path | None, out: Path | None, output_format: str, **options: Any) -> None:
    given = {k: v for k, v in options.items() if v is not None and v is not False and v != ()}
    in_study = Path("study.toml").is_file() and given.keys().isdisjoint({"pilot", *_SPREAD})
    show_result(
        _compute(Path() if in_study and folder is None else folder, given), out, output_format
    )


def _compute(folder: Path | None, given: dict[str, Any]) -> "PowerResult":
    if folder is None and "pilot" not in given:
        if stray := sorted(given.keys() - _FORMULA):
            raise InputError("power-needs-pilot", option=stray[0].replace("_", "-"))
        from probe_stats.effects.power.api import power

        return power(**given)
    if stray := sorted(given.keys() & _SPREAD):
        raise InputError("power-spread-twice", option=stray[0])
    from probe_stats.effects.power.pilot_power import pilot_power
    from probe_stats.study.folder.study_folder import StudyFolder
    from probe_stats.study.register.power import study_power

    given = {"jobs": -1, "progress": note, **given}
    return pilot_power(**given) if folder is None else study_power(StudyFolder(folder), **given)
