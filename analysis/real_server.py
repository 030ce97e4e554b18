"""Try the wire against a real llama.cpp server on this computer. It shows nothing about grading.

    python analysis/real_server.py PATH/TO/llama-server MODEL

MODEL is a GGUF file, or a folder with the files of HuggingFaceTB/SmolLM2-135M-Instruct.
A folder is converted first, which needs the packages gguf, safetensors and ml_dtypes.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from probe_stats.collect.judges.client import Client
from probe_stats.collect.judges.parse import reading, reparse
from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import Stopped
from probe_stats.study.folder.calls import open_ledger
from probe_stats.study.setup.init import init

KEY = "a-key-for-this-trial"
JSON_SCHEMA = """extra.response_format.type = "json_object"
extra.response_format.schema.required = ["score"]
extra.response_format.schema.additionalProperties = false
extra.response_format.schema.properties.score = { type = "integer", minimum = 1, maximum = 5 }"""
QUESTION = 'Grade this essay from 1 to 5. Reply in JSON, as {"score": <number>}.\n\n'
ESSAY = "Libraries matter because everyone can learn there for free. "


def convert(folder: Path, path: Path) -> Path:
    import gguf
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
    from safetensors.numpy import load_file

    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text("utf-8"))
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(path, "llama")
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(vocabulary, key=vocabulary.get))
    out.add_token_types([3 if n in special else 1 for n in range(len(vocabulary))])
    out.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in load_file(folder / "model.safetensors").items():
        if n := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary halves
            shape = weights.shape
            weights = weights.reshape(n, 2, -1, shape[1]).swapaxes(1, 2).reshape(shape)
        precision = "float16" if weights.ndim > 1 else "float32"
        out.add_tensor(names.get_name(name, (".weight",)), weights.astype(precision))
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    return path


def trial(title: str, url: str, *essays: str, model="small", key=KEY, more="") -> None:
    print(f"\n{title}")
    os.environ["TRIAL_KEY"] = key
    settings = f"""format = 2
        scale = {{ min = 1, max = 5 }}
        conditions.typos = {{ kind = "typos", per_100 = 1 }}
        [judges.local]
        provider = "openai-compatible"
        base_url = "{url}"
        model = "{model}"
        api_key_env = "TRIAL_KEY"
        price = {{ input = 0, output = 0 }}
        max_tokens = 24
        {more}"""
    with tempfile.TemporaryDirectory() as root:
        study = init(Path(root), settings=settings)
        scale = study.config.scale
        try:
            with open_ledger(study, Listener(print)) as ledger:
                client = Client(ledger, "local", study.config.judges["local"])
                client.preflight()
                for n, essay in enumerate(essays):
                    messages = [{"role": "user", "content": QUESTION + essay}]
                    about = {"key": str(n), "purpose": "pilot", "scale": scale}
                    call = client.ask(messages, about, lambda said: reading(said, scale, None))
                    assert reparse(call) == call.score
                    print(
                        call.outcome, call.failure, repr(client.judge.read(call).text), call.usage
                    )
        except Stopped as stopped:
            print(stopped)


def main(program: str, model: Path, scratch: Path) -> None:
    if model.is_dir():
        model = convert(model, scratch / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} -t 1 -c 512 -np 1 --alias small --api-key {KEY}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "-m", model, *options.split()], **quiet) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), build_opener(ProxyHandler({})).open(f"{url}/health"):
                    break
                time.sleep(0.5)
            else:
                sys.exit("llama-server did not start.")
            trial("Free text", f"{url}/v1", ESSAY)
            trial("JSON, then a prompt too long", f"{url}/v1", ESSAY, ESSAY * 99, more=JSON_SCHEMA)
            trial("A wrong model", f"{url}/v1", model="large", more=JSON_SCHEMA)
            trial("A wrong key", f"{url}/v1", key="another-key")
            trial("A wrong path", f"{url}/api/v9")
        finally:
            server.terminate()
    trial("No server", f"{url}/v1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(sys.argv[2]), Path(folder))
