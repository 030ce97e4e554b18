"""What a kind of judge is. Recording, retries, the budget and blinding lie outside it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, ClassVar, Self, cast

from probe_stats.collect.calls import Receipt, Usage
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.judges.settings import OPERATIONAL, JudgeSettings
from probe_stats.collect.llm import prices
from probe_stats.collect.llm.providers import Turn
from probe_stats.collect.llm.replies import Reply
from probe_stats.core.settings import Mistake
from probe_stats.study.folder.study_folder import StudyFolder

Send = Callable[[dict[str, Any]], Reply]


class Judge(JudgeSettings):
    """A kind adds its own keys as fields, and defines `connect`. The rest has defaults."""

    takes: ClassVar[tuple[str, ...]] = ()  # the shared keys of JudgeSettings that it accepts
    can_rewrite: ClassVar[bool] = False
    preflight: ClassVar[str] = ""  # a question that must be answered before a run starts

    def identity(self) -> tuple[object, ...]:
        """The settings that can change a reply."""
        return (self.model_dump(exclude=OPERATIONAL, exclude_defaults=True),)

    def setup(self, study: StudyFolder, prompt: Prompt) -> tuple[object, ...]:
        """All that decides its scores, and nothing else, so that paid calls stay usable."""
        return self.identity(), prompt.template, prompt.rubric, (prompt.scale.min, prompt.scale.max)

    def mistakes(self, rewriting: bool = False) -> Iterator[Mistake]:
        """What must be put right before it is called."""
        return iter(())

    def warnings(self, name: str) -> Iterator[str]:
        """What speaks against repeating the study with it."""
        return iter(())

    @property
    def preset(self) -> dict[str, Any] | None:
        """What its provider's preset adds to a request."""
        return None

    def under(self, preset: dict[str, Any] | None) -> "Judge":
        """The judge that sends these fields in place of its provider's preset."""
        return self

    def cost(self, usage: Usage) -> float:
        return prices.cost(usage, self.price)

    def most_cost(self, request: dict[str, Any]) -> float:
        """The budget sets this aside, and charges it for a reply that names no cost."""
        return self.cost(prices.most_usage(request["messages"], request.get("max_tokens", 0)))

    def messages(self, prompt: Prompt, task: str, title: str, *texts: str) -> list[Turn]:
        """The question about one text, or about two in a pairwise study."""
        return prompt.messages(task, title, *texts)

    def request(self, messages: Sequence[Turn], rewriting: bool = False) -> dict[str, Any]:
        """What is sent and recorded. Texts stand only in `messages`, which a bundle withholds."""
        return {"messages": list(messages)}

    def admitted(self, study: StudyFolder, name: str, notify: Callable[[str], object]) -> Self:
        """The judge to `connect`. Raises Stopped if it may not be called from this study."""
        return self

    def connect(self, name: str, cleanup: ExitStack) -> Send:
        """A function from a request to the raw reply. Several threads call it at once."""
        raise NotImplementedError

    @classmethod
    def read(cls, call: Receipt) -> Reply:
        """The reply in a recorded body."""
        return Reply(text=call.body)


class PromptlessJudge(Judge):
    """A grader with a rubric of its own. It gets the texts as one JSON object, and no prompt."""

    gated = False  # the gate's essays have another rubric and scale, which it cannot be told

    def setup(self, study: StudyFolder, prompt: Prompt) -> tuple[object, ...]:
        return self.identity(), (prompt.scale.min, prompt.scale.max)

    def messages(self, prompt: Prompt, task: str, title: str, *texts: str) -> list[Turn]:
        names = ("text",) if len(texts) == 1 else ("text_a", "text_b")
        question = {"task": task, "title": title, **dict(zip(names, texts, strict=True))}
        return [{"role": "user", "content": json.dumps(question, ensure_ascii=False)}]


def as_judge(settings: JudgeSettings) -> Judge:
    """The registry has made each table of study.toml an instance of its kind."""
    return cast(Judge, settings)
