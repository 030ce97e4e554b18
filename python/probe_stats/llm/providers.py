"""How each provider behaves. Model names and prices move, so they belong in study.toml.

Taken from the providers' documentation of December 2026, not from calls to them. A dagger marks
what was read second-hand.
"""

from dataclasses import dataclass, field
from typing import Any

from probe_stats.study.config.judges import JudgeSettings

Turn = dict[str, str]  # one message of a conversation: its role and its content

SCORING_TOKENS = 1024
REWRITING_TOKENS = 4096


@dataclass(frozen=True)
class Provider:
    base_url: str | None = None
    key_variables: tuple[str, ...] = ()
    greedy: dict[str, Any] = field(default_factory=dict)  # what makes temperature 0 real there
    json_mode: bool = False
    error_codes: dict[str, str] = field(default_factory=dict)  # its own code, and our failure
    always_thinks: tuple[str, ...] = ()  # how the names of such models start
    partial_header: str | None = None  # "true" on a reply that the server's time-out cut short


PROVIDERS = {
    "deepseek": Provider(
        base_url="https://api.deepseek.com",
        key_variables=("DEEPSEEK_API_KEY",),  # †
        greedy={"thinking": {"type": "disabled"}},
        json_mode=True,
    ),
    "zhipu": Provider(
        base_url="https://open.bigmodel.cn/api/paas/v4/",
        key_variables=("ZAI_API_KEY", "ZHIPUAI_API_KEY"),  # †
        greedy={"do_sample": False, "thinking": {"type": "disabled"}},
        json_mode=True,
        error_codes={
            "1113": "no-balance",
            "1301": "content-filter",
            "1302": "throttled",
            "1305": "throttled",
        },
        always_thinks=("glm-5.3", "glm-5.4"),  # †
    ),
    "qwen": Provider(
        base_url="https://dashscope.aliyuncs.com/compatible-mode/v1",
        key_variables=("DASHSCOPE_API_KEY",),
        greedy={"enable_thinking": False, "presence_penalty": 0},
        json_mode=True,
        error_codes={
            "arrearage": "no-balance",
            "datainspectionfailed": "content-filter",
            "insufficientquota": "throttled",
        },
        partial_header="x-dashscope-partialresponse",
    ),
    "openai-compatible": Provider(
        error_codes={"insufficientquota": "no-balance", "contentfilter": "content-filter"}
    ),
}


def token_limit(judge: JudgeSettings, rewriting: bool = False) -> int:
    return judge.max_tokens or (REWRITING_TOKENS if rewriting else SCORING_TOKENS)
