"""Messages for a reader who has no terminal."""

from probe_stats.core.messages import Message, words


def shown(text: object) -> str:
    return words(text, commands=False) if isinstance(text, str) else str(text)


def say(code: str, /, **values: object) -> str:
    return shown(Message(code, **values))
