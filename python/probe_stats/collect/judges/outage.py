"""Tell a judge that is out of service from one that will not score a text.

No phrase is looked for. Words that the preflight question gets too are not about any essay.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from probe_stats.collect.calls import JUDGED, READER, Reading, Receipt, deciding
from probe_stats.collect.judges.probabilities import NO_PROBABILITIES
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.replies import read_reply
from probe_stats.collect.records import is_withheld

OUTAGE = "outage"
READY = re.compile(r"ready\W{1,6}true", re.IGNORECASE)
# Such a reply is the judge's own work. Asking for it again would select the scores.
OWN_FAULTS = ("off-scale", "ambiguous", "truncated", NO_PROBABILITIES)
FEWEST_CALLS, FEWEST_ESSAYS = 7, 3  # that show a fault to be the judge's, and not one essay's
_ID_OR_TIME = re.compile(r"(?<![\w:.-])(?=[\w:.-]*\d)[\w:.-]{5,}", re.ASCII)


def words(call: Receipt) -> str | None:
    """What came in place of an answer: a text, nothing, or a web page. None for a named error."""
    if call.provider not in PROVIDERS or is_withheld(call.body):
        return None
    reply = read_reply(call.provider, call.status or 0, call.body)
    is_page = call.body.lstrip().startswith("<")
    if call.failure in OWN_FAULTS or (reply.failure not in ("", "empty") and not is_page):
        return None
    return _ID_OR_TIME.sub("", call.body if is_page else reply.text).strip()


def excuses(calls: Iterable[Receipt]) -> set[str]:
    """What the preflight question got in place of its answer."""
    said = (words(call) for call in calls if call.purpose == "preflight")
    return {text for text in said if text and not READY.search(text)}


def reopened(call: Receipt) -> Reading:
    return Reading(id=call.id, reader=READER, outcome="gave-up", failure=OUTAGE)


def lost(receipts: Sequence[Receipt]) -> Iterator[Receipt]:
    """The failed calls that the record as a whole puts down to an outage.

    Besides an excuse, that is the same words for essay after essay, from a judge that gives scores
    at other times. This is weaker evidence, so it gives a call only one more chance.
    """
    by_judge = defaultdict(list)
    for call in receipts:
        by_judge[call.judge, call.requested_model].append(call)
    found = deciding(receipts)
    had_chance = {call.key for call in receipts if call.failure == OUTAGE}
    for own in by_judge.values():
        said = [(c, words(c) if c.failure else None) for c in own if c.purpose in JUDGED]
        known, repeated = excuses(own), set()
        for text, stretch in groupby(said, key=lambda pair: pair[1]):
            essays = {call.key: call.essay for call, _ in stretch}.values()
            if text is not None and len(essays) >= FEWEST_CALLS:
                repeated |= {text} if len(set(essays)) >= FEWEST_ESSAYS else set()
        scores = any(call.outcome == "ok" for call, _ in said)
        for call, text in said:
            likely = scores and text in repeated and call.key not in had_chance
            if call.outcome == "failed" and call is found[call.key] and (likely or text in known):
                yield call
