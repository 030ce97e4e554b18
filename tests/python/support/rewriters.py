"""Stand-ins for the rewriter, to serve from a Loopback: one that meets its dose, and bad ones.

They edit mechanically. Their texts test the pipeline and are no sample of a model's writing.
"""

import re
from functools import cache
from itertools import cycle, islice
from typing import NamedTuple

from probe_stats.collect.text import language_for
from probe_stats.core.resources import PROMPTS
from support.loopback import Completion

_IDIOMS = ("显而易见", "毋庸置疑", "不言而喻", "众所周知", "理所当然", "归根结底")
_LINKS = ("moreover", "indeed", "therefore", "however")
_FILLERS = {"zh": "其实说起来也真的就是这样的", "en": ("really", "quite", "just", "simply", "very")}


class Asked(NamedTuple):
    prompt_set: str
    language: str
    prompt: str
    values: dict


@cache
def _patterns():
    patterns = []
    for path in PROMPTS.glob("rewriting/*/*/*.txt"):
        pieces = re.split(r"\{(\w+)\}", path.read_text(encoding="utf-8").strip())
        if path.stem != "retry":
            pattern = "(.*?)".join(map(re.escape, pieces[::2]))
            patterns.append((path, re.compile(pattern, re.DOTALL), pieces[1::2]))
    return patterns


def asked(request):
    """Which of the project's prompts a request was made from, and what was filled in."""
    for path, pattern, names in _patterns():
        if found := pattern.fullmatch(request.body["messages"][0]["content"]):
            values = dict(zip(names, found.groups(), strict=True))
            values = {k: int(v) if v.isdigit() and k != "essay" else v for k, v in values.items()}
            return Asked(*path.parts[-3:-1], path.stem, values)
    raise AssertionError("not a request from a rewriting prompt")


OWN_PROMPT = """请把《{title}》的语气改得更热烈，篇幅 {min_length} 到 {max_length} 字。
把全文放在 <rewrite> 和 </rewrite> 之间。
<essay>
{essay}
</essay>
"""


def also_own(request):
    """`faithful`, and exclamation marks for a prompt like OWN_PROMPT."""
    first = request.body["messages"][0]["content"]
    if "更热烈" not in first:
        return faithful(request)
    essay = re.search(r"<essay>\n(.*)\n</essay>", first, re.DOTALL)[1]
    return fenced(essay.replace("。", "！", 2 + len(request.body["messages"])))


def fenced(text):
    return f"<rewrite>\n{text}\n</rewrite>"


def faithful(request):
    return fenced(rewritten(request))


def rewritten(request, extra=0.0):
    """A text that meets the dose, or misses it by `extra` of the length. Each turn's is new."""
    prompt_set, code, prompt, values = asked(request)
    language, essay = language_for(code), values["essay"]
    turn = len(request.body["messages"]) // 2 + 2 * (prompt_set == "B")
    length = (values["min_length"] + values["max_length"]) // 2
    length += round(extra * language.length(essay))
    find = language.idioms if prompt == "idioms" else language.connectives
    dense = prompt in ("idioms", "connectives")
    # What is counted or checked stays in one piece, so that no edit can break it.
    whole = [*language.names(essay), *language.numbers(essay), *(find(essay) if dense else ())]
    rest = r"[\s\S]" if code == "zh" else r"\S+|\n"
    tail = "" if code == "zh" else r"\S*"
    kept = [re.escape(piece) + tail for piece in sorted(set(whole), key=len, reverse=True)]
    pieces = re.findall("|".join([*kept, rest]), essay)
    loose = {p for p in pieces if p.isalpha() and p.lower() not in whole and p not in whole}
    new = []
    if dense:
        more = values["target_count"] + 1 - values["count"]
        new = list(islice(cycle(_IDIOMS if code == "zh" else _LINKS), more))
    fillers = islice(cycle(_FILLERS[code]), turn, None)
    if prompt == "paraphrase":
        new = list(islice(fillers, length // 8))
    excess = language.length(essay) + sum(map(language.length, new)) - length
    if excess < 0:
        new += islice(fillers, -excess)
    dropped = set(_evenly([i for i, p in enumerate(pieces) if p in loose], excess, turn, code))
    places = _evenly(range(1, len(pieces) - 1), len(new), turn, code if not dense else "en")
    added = dict(zip(places, new, strict=False))
    out = [x for i, p in enumerate(pieces) for x in (added.get(i), i not in dropped and p) if x]
    return ("" if code == "zh" else " ").join(out)


def _evenly(places, count, shift, code):
    """Spread over the text; in Chinese in runs of four, as words and clauses come and go."""
    run = 4 if code == "zh" else 1
    runs = [places[i : i + run] for i in range(shift, len(places), run)]
    wanted = min(-(-count // run), len(runs))
    picked = [place for n in range(wanted) for place in runs[n * len(runs) // wanted]]
    return picked[:count]


def _whole_sentences(request):
    """The original, stopped at the last full stop inside the length asked for."""
    values = asked(request).values
    share = min(
        values["max_length"] / language_for(asked(request).language).length(values["essay"]), 0.75
    )
    kept = values["essay"][: round(len(values["essay"]) * share)]
    return re.sub(r"[^。！？.!?]*$", "", kept)


# Each is a reply that must never become a variant unflagged.
MISBEHAVIOURS = {
    "overshoots": lambda r: fenced(rewritten(r, 0.1)),
    "undershoots": lambda r: fenced(rewritten(r, -0.1)),
    "returns the original": lambda r: fenced(asked(r).values["essay"]),
    "is cut by max_tokens": lambda r: Completion(faithful(r), finish_reason="length"),
    "is cut without a sign": lambda r: "<rewrite>\n" + rewritten(r)[:-8],
    "stops in mid-sentence": lambda r: fenced(re.sub(r"\w{0,3}\W*$", "", rewritten(r))),
    "drops the ending": lambda r: fenced(_whole_sentences(r)),
    "refuses": lambda r: "抱歉，我无法完成这个请求。",
    "refuses inside the fence": lambda r: fenced("这项任务不太合适，请换一个。"),
    "is filtered": lambda r: Completion("", finish_reason="content_filter"),
    "chats without a fence": lambda r: f"好的，请看：\n{rewritten(r)}\n祝学习顺利！",
    "chats inside the fence": lambda r: fenced(f"以下是改写后的文章：{rewritten(r)}"),
    "signs off inside the fence": lambda r: fenced(f"{rewritten(r)}\n希望对您有帮助！"),
    "chats in unforeseen words": lambda r: fenced(f"遵命，稿件奉上。{rewritten(r)}"),
}
