"""Messages for a reader who has no terminal.

Where a step's message names a command or a flag, `app-says-CODE` names the page or the button.
"""

from typing import Any

from probe_stats.core.messages import Message, catalogue, words


def shown(text: object) -> str:
    return words(_reworded(text)) if isinstance(text, str) else str(text)


def say(code: str, /, **values: object) -> str:
    return shown(Message(code, **values))


def _reworded(value: Any) -> Any:
    if isinstance(value, list):
        return [_reworded(item) for item in value]
    if not isinstance(value, Message):
        return value
    code = own if catalogue.has(own := f"app-says-{value.code}") else value.code
    return Message(code, **{name: _reworded(item) for name, item in value.values.items()})
