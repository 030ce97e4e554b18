import importlib.util
import webbrowser
from pathlib import Path

import click

from probe_stats.cli._interrupt import plain_ctrl_c
from probe_stats.cli._options import FOLDER
from probe_stats.cli._show import show
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome


@click.command("app")
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--port", type=click.IntRange(0, 65_535), metavar="N")
@click.option("--no-browser", is_flag=True)
def command(folder: Path | None, port: int | None, no_browser: bool) -> None:
    if not all(map(importlib.util.find_spec, ("flask", "keyring", "waitress"))):
        raise InputError("app-not-installed")
    from probe_stats.app.server import serving

    with serving(folder, port) as site:
        saved_in = Message("app-keep-open", folder=site.workspace.root)
        show(Outcome([Message("app-address", address=site.address)], [saved_in]))
        if not no_browser:
            webbrowser.open(site.address)
        plain_ctrl_c()
        site.run()
        if site.workspace.jobs:
            show(Outcome(notes=[Message("app-ending")]))
