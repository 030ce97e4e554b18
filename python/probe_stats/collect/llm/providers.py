"""How each provider behaves. Model names and prices move, so they belong in study.toml.

Taken from the providers' documentation of December 2026, not from calls to them. A dagger marks
what was read second-hand.
"""

from dataclasses import dataclass, field
from typing import Any

Turn = dict[str, str]  # one message of a conversation: its role and its content

THINKING_SWITCHES = ("thinking", "enable_thinking")


@dataclass(frozen=True)
class Provider:
    base_url: str | None = None
    key_variables: tuple[str, ...] = ()
    greedy: dict[str, Any] = field(default_factory=dict)  # what makes temperature 0 real there
    json_mode: bool = False
    error_codes: dict[str, str] = field(default_factory=dict)  # its own code, and our failure
    # By how their names start, the models that refuse to stop thinking, and what they are sent.
    always_thinks: dict[str, dict[str, Any]] = field(default_factory=dict)
    thinking_limit: str = "max_tokens"  # the field whose limit counts the thinking too
    partial_header: str | None = None  # "true" on a reply that the server's time-out cut short
    top_logprobs: int = 20  # the most alternatives that it gives for a token
    local: bool = False  # it runs on the user's machine: free, slow, and the model cannot move

    def fields(self, model: str) -> dict[str, Any]:
        for start, own in self.always_thinks.items():
            if model.lower().startswith(start):
                return {k: v for k, v in self.greedy.items() if k not in THINKING_SWITCHES} | own
        return dict(self.greedy)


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
            "1211": "unknown-model",
            "1261": "context-length",
            "1301": "content-filter",
            **dict.fromkeys(("1110", "1111", "1112", "1121", "1220", "1311"), "bad-key"),
            **dict.fromkeys(("1302", "1303", "1305", "1312"), "throttled"),
            **dict.fromkeys(("1304", "1308", "1309", "1310"), "quota"),
        },
        always_thinks={name: {"reasoning_effort": "low"} for name in ("glm-5.3", "glm-5.4")},  # †
    ),
    "qwen": Provider(
        base_url="https://dashscope.aliyuncs.com/compatible-mode/v1",
        key_variables=("DASHSCOPE_API_KEY",),
        greedy={"enable_thinking": False, "presence_penalty": 0, "repetition_penalty": 1.0},
        json_mode=True,
        error_codes={"insufficientquota": "throttled"},
        always_thinks={"glm-5.3": {}, "kimi-k3": {}},
        thinking_limit="max_completion_tokens",
        top_logprobs=5,
        partial_header="x-dashscope-partialresponse",
    ),
    "llama.cpp": Provider(
        base_url="http://127.0.0.1:8080/v1",
        greedy={"chat_template_kwargs": {"enable_thinking": False}},
        json_mode=True,
        local=True,
    ),
    "ollama": Provider(
        base_url="http://127.0.0.1:11434/v1",
        greedy={"reasoning_effort": "none"},
        json_mode=True,
        local=True,
    ),
    "openai-compatible": Provider(),
}
# Codes that mean the same through any preset or gateway, in lower case and without "_".
ERROR_CODES = {
    "insufficientquota": "no-balance",
    "insufficientuserquota": "no-balance",
    "arrearage": "no-balance",
    "prepaidbilloverdue": "no-balance",
    "postpaidbilloverdue": "no-balance",
    "allocationquota.freetieronly": "quota",
    "modelnotfound": "unknown-model",
}
