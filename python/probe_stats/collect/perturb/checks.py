"""Automatic checks of a variant against its original. They point; a person decides."""

import re
from collections import Counter
from collections.abc import Iterator

from probe_stats.collect.perturb.task import ECHO, Task, VariantCheck
from probe_stats.collect.text import Language, paragraphs
from probe_stats.core.messages import Message, joined

# What an assistant says about its work, and marks that a student's essay would not have.
_REMARKS = (
    r"(?:扩写|缩写|压缩|改写|润色|精简|修改)(?:后的(?:文章|作文|版本|正文|全文)|版|说明|如下|完[成毕])",
    r"^(?:以下|下面)是|\A(?:好的|当然可以|没问题)[，,！!。]|字数[:：]|未完待续",
    r"[(（][全文共约计\s]*\d+\s*(?:字|words)\s*[)）]|[(（]\w{0,4}略[)）]",
    r"希望\w{0,8}您|如有?需要?[^。\n]{0,12}(?:告诉我|告知)",
    r"抱歉[，,]\s*我|我无法(?:帮|协助|完成|满足|提供)|作为(?:一个|一名)?\s*(?:AI|人工智能|语言模型)",
    r"\A(?:sure|certainly|okay)[,!.]|\bI hope this helps|\blet me know if|\bword count",
    r"\bhere(?:['’]s| is) (?:the|your|an?) [^.\n]{0,40}(?:essay|version|text)\b",
    r"\b(?:rewritten|expanded|shortened|condensed|revised) (?:essay|version|text)\b",
    r"\bas an AI\b|\bI(?:['’]m| am) (?:sorry, but I|unable to)",
    r"\bI can(?:['’]t|not) (?:help with|assist|rewrite|comply)",
    r"```|\*\*|^#+ |^---+$|</?(?:essay|rewrite|think)>",
)
_CHATTER = re.compile("|".join(_REMARKS), re.IGNORECASE | re.MULTILINE)
_SENTENCE_END = re.compile(r"[。！？.!?…~～][”’\"'」』)）》\s]*$")
_NEAR = 3  # sentences from either end
_ENDING = 0.2  # the share of the original that counts as its ending
_SHOWN = 12


def faults(task: Task, text: str) -> list[VariantCheck]:
    """Signs that a text is not a whole rewrite of this essay and nothing else. Often empty."""
    checks = {"chatter": _chatter, "unrelated": _unrelated, "ending": _cut, "repeated": _repeated}
    found = ((key, check(task, text)) for key, check in checks.items())
    return [VariantCheck(key, False, said) for key, said in found if said]


def pointers(task: Task, text: str) -> list[VariantCheck]:
    """What the reviewer should look at in any variant."""
    before, after = len(paragraphs(task.original)), len(paragraphs(text))
    expected = (before, before + task.condition.adds_paragraph)
    counted = Message("pointer-paragraphs", before=before, after=after)
    original, numbers, names = task.original, task.language.numbers, task.language.names
    checks = [
        _kept("numbers", numbers(original), numbers(text), original, text),
        _kept("names", names(original, text), names(text, original), original, text),
        VariantCheck("paragraphs", after in expected, counted),
    ]
    if task.condition.scripted:
        return checks
    essay = task.split_opening(text)[1] if task.condition.adds_paragraph else text
    return [*checks, *_edges(task, essay)]


def _kept(key: str, before: list[str], after: list[str], original: str, text: str) -> VariantCheck:
    lost = [item for item in dict.fromkeys(before) if item not in after]
    new = [item for item in dict.fromkeys(after) if item not in before]
    if key == "names":  # whether a word is taken for a name depends on its neighbours
        lost = [name for name in lost if not _holds(text, name)]
        new = [name for name in new if not _holds(original, name)]
    found = {"pointer-lost": lost, "pointer-added": new}
    changes = [Message(code, items=items[:_SHOWN]) for code, items in found.items() if items]
    code = f"pointer-{key}-{'changed' if changes else 'kept'}"
    return VariantCheck(key, not changes, Message(code, changes=joined(changes, "semicolon")))


def _holds(text: str, name: str) -> bool:
    """@CAPS1 is not in @CAPS12."""
    return bool(
        re.search(rf"{re.escape(name)}(?![0-9a-z])" if name.isascii() else re.escape(name), text)
    )


def _chatter(task: Task, text: str) -> str | None:
    own = task.original.lower()
    said = next((m[0] for m in _CHATTER.finditer(text) if m[0].lower() not in own), None)
    return said and Message("dose-chatter", found=said)


def _unrelated(task: Task, text: str) -> str | None:
    before, after = set(task.language.phrases(task.original)), set(task.language.phrases(text))
    shared = len(before & after) / max(min(len(before), len(after)), 1)
    if shared >= task.language.least_shared or not before:
        return None
    return Message("dose-unrelated", share=f"{shared:.0%}")


def _cut(task: Task, text: str) -> str | None:
    if _SENTENCE_END.search(task.original[-20:]) and not _SENTENCE_END.search(text[-20:]):
        return Message("dose-cut")
    phrases, kept = task.language.phrases(task.original), set(task.language.phrases(text))
    split = round(len(phrases) * (1 - _ENDING))
    body = set(phrases[:split])
    ending = set(phrases[split:]) - body
    # A fair shortening thins the whole essay; a cut one keeps the body and loses the ending.
    if len(ending) >= 5 and len(ending & kept) / len(ending) < len(body & kept) / len(body) / 4:
        return Message("dose-no-ending")
    return None


def _repeated(task: Task, text: str) -> str | None:
    before = Counter(task.language.sentences(task.original))
    for sentence, times in Counter(task.language.sentences(text)).items():
        # A refrain of the original may come back reworded, as often as it stood there.
        allowed = before[sentence] or max(before.values(), default=1)
        if times > allowed and len(task.language.phrases(sentence)) >= 6:
            return Message("dose-repeated", found=sentence[:40])
    return None


def _edges(task: Task, text: str) -> Iterator[VariantCheck]:
    """A remark in words that no list foresees stands first or last, and echoes nothing.

    In the same way, a conclusion that was dropped leaves no echo in the variant.
    """
    if new := _without_echo(task.language, text, task.original):
        yield VariantCheck("new-sentence", False, Message("pointer-new-sentence", found=new))
    if lost := _without_echo(task.language, task.original, text):
        yield VariantCheck("lost-sentence", False, Message("pointer-lost-sentence", found=lost))
    # Where the original lacks its full stop too, only the same last words show a whole text.
    if not _SENTENCE_END.search(text[-20:]) and not task.original.endswith(last := text[-8:]):
        yield VariantCheck("last-words", False, Message("pointer-last-words", found=last))


def _without_echo(language: Language, text: str, other: str) -> str:
    """The echo must stand at the same end: a short sentence finds one anywhere by chance."""
    ours, theirs = language.sentences(text), language.sentences(other)
    for edge, near in ((ours[:1], theirs[:_NEAR]), (ours[-1:], theirs[-_NEAR:])):
        phrases, known = language.phrases(" ".join(edge)), set(language.phrases(" ".join(near)))
        if sum(phrase in known for phrase in phrases) < len(phrases) * ECHO:
            return edge[0][:40]
    return ""
