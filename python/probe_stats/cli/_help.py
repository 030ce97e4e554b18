"""`--help` and click's own words, in the user's language.

The help of `corpus import` is the message `corpus-import-help`, and that of its `--task-text` is
`corpus-import-help-task-text`. An option that commands share falls back on `cli-help-OPTION`.
"""

import gettext
import os
from collections.abc import Iterable
from typing import Any

import click

from probe_stats.core.messages import Message, catalogue, current_language, words
from probe_stats.core.messages.wrapping import fill


def translate_click() -> None:
    """click speaks through gettext, which takes its language only from the environment."""
    if current_language() != "en":
        os.environ["LANGUAGE"] = current_language()
        gettext.bindtextdomain(gettext.textdomain("click"), catalogue.FOLDER)


class _Formatter(click.HelpFormatter):
    def write_text(self, text: str) -> None:
        super().write_text(_filled(text, self.width - self.current_indent))

    def write_dl(self, rows: Iterable[tuple[str, str]], *args: Any, **kwargs: Any) -> None:
        rows = list(rows)
        room = self.width - min(max(len(term) for term, _ in rows), 30) - 4
        super().write_dl([(term, _filled(text, room)) for term, text in rows], *args, **kwargs)


def _filled(text: str, width: int) -> str:
    """click counts characters and breaks at spaces, but leaves a paragraph after \\b alone."""
    if text.isascii():
        return text
    return "\n\n".join(p if "\b" in p else f"\b\n{fill(p, width)}" for p in text.split("\n\n"))


class WordedContext(click.Context):
    formatter_class = _Formatter

    def get_help(self) -> str:
        _put_help(self.command, _path(self))
        return super().get_help()


def worded(command: click.Command) -> click.Command:
    command.context_class = WordedContext
    for child in getattr(command, "commands", {}).values():
        worded(child)
    return command


def _path(context: click.Context) -> str:
    if context.parent is None:
        return "cli"
    return f"{_path(context.parent)}-{context.command.name}".removeprefix("cli-")


def _put_help(command: click.Command, path: str) -> None:
    command.help = _help(f"{path}-help") or command.help
    command.epilog = _help(f"{path}-help-epilog") or command.epilog
    for option in command.params:
        if isinstance(option, click.Option):
            name = max(option.opts, key=len).lstrip("-")
            inline = _help(option.help or "") or option.help
            option.help = _help(f"{path}-help-{name}") or inline or _help(f"cli-help-{name}")
    for name, child in getattr(command, "commands", {}).items():
        _put_help(child, f"{path}-{name}")
        child.short_help = (child.help or "").split("\n\n")[0]


def _help(code: str) -> str:
    return words(Message(code)) if catalogue.has(code) else ""
