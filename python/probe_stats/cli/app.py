import importlib.util
import webbrowser
from pathlib import Path

import click

from probe_stats.cli._interrupt import plain_ctrl_c
from probe_stats.cli._options import FOLDER, note, say
from probe_stats.core.errors import InputError


@click.command("app")
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--port", type=click.IntRange(0, 65_535), metavar="N")
@click.option("--no-browser", is_flag=True)
def command(folder: Path | None, port: int | None, no_browser: bool) -> None:
    if not all(map(importlib.util.find_spec, ("flask", "keyring", "waitress"))):
        raise InputError("app-not-installed")
    from probe_stats.app.server import serving

    with serving(folder, port) as site:
        say("app-address", address=site.address)
        note("app-keep-open", folder=site.shelf.root)
        if not no_browser:
            webbrowser.open(site.address)
        plain_ctrl_c()
        site.run()
        if site.shelf.busy:
            note("app-ending")
