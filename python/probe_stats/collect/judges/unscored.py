"""Stop a run whose judge answers, and is paid, but often gives no score."""

from collections import Counter, deque

from probe_stats.collect.calls import Receipt
from probe_stats.collect.judges.client import Client, advice_on
from probe_stats.collect.judges.outage import FEWEST_CALLS, FEWEST_ESSAYS, OWN_FAULTS
from probe_stats.core.errors import Stopped, quoted
from probe_stats.core.messages import Message

# Faults of the prompt or the settings. A filtered or overlong text says nothing of the next one.
_CAUSES = ("unreadable", *OWN_FAULTS)
_RECENT = 100
_SHARE = 1 / 3


class Watch:
    """One judge's latest replies, in a run of so many essays."""

    def __init__(self, client: Client, essays: int) -> None:
        self._client, self._essays = client, essays
        self._recent: deque[Receipt] = deque(maxlen=_RECENT)

    def see(self, call: Receipt) -> Stopped | None:
        """Why the run must stop, if it must."""
        if call.failure and call.failure not in _CAUSES:
            return None
        self._recent.append(call)
        recent = list(self._recent)
        failed = [old for old in recent if old.failure]
        if len(failed) < max(FEWEST_CALLS, _SHARE * len(recent)) or call.scale is None:
            return None
        # An essay's versions come together, and a judge that scores others may refuse that one.
        enough = FEWEST_ESSAYS if self._client.has_answered else min(FEWEST_ESSAYS, self._essays)
        if len({old.essay for old in failed}) < enough:
            return None
        ((cause, _),) = Counter(old.failure for old in failed).most_common(1)
        read = self._client.judge.read
        first, *_, last = (read(old).text for old in failed if old.failure == cause)
        mended = "unreadable" if cause == "ambiguous" else cause
        return Stopped(
            "call-unscored",
            judge=call.judge,
            n=len(failed),
            total=len(recent),
            cause=Message("report-term-failure", word=cause),
            first=_shown(first),
            second=_shown(last),
            advice=advice_on(mended, call.judge, self._client.judge, call),
        )


def _shown(reply: str) -> str:
    """Both ends, since a score stands at one of them."""
    text = " ".join(reply.split())
    return quoted(text if len(text) <= 120 else f"{text[:60]} … {text[-50:]}", 120)
