"""What the offline pages say, by code. The tests' studies are in Chinese."""

from probe_stats.core.messages import Message, words


def says(code, **values):
    return words(Message(f"page-{code}", **values), "zh")


def progress(done, total):
    return says("shared-progress", done=done, total=total)


def position(n, total):
    return says("shared-position", n=n, total=total)
