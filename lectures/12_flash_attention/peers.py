"""What `./lab bench` times this lecture's rungs against, and cross-checks their answers with."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel


def operands(arguments: dict[str, Any], dtype: torch.dtype) -> list[Any]:
    shape = (arguments["batch"], arguments["heads"], -1, arguments["d"])
    return [arguments[name].view(dtype).view(shape) for name in "qkv"]


def cudnn(arguments: dict[str, Any]) -> Callable[[], object]:
    q, k, v = operands(arguments, torch.bfloat16)
    causal = bool(arguments["causal"])

    def work() -> object:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
            return functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    return work


def flash_attention_2(arguments: dict[str, Any]) -> Callable[[], object]:
    """The operator behind SDPA's flash backend, which also returns the log-sum-exp."""
    q, k, v = operands(arguments, torch.bfloat16)
    causal = bool(arguments["causal"])
    operator = torch.ops.aten._scaled_dot_product_flash_attention
    return lambda: tuple(operator(q, k, v, 0.0, causal)[:2])


def masked_scores(q: Any, k: Any, hidden: Any) -> Any:
    scores = q @ k.transpose(-2, -1) * (1 / math.sqrt(q.size(-1)))
    return scores.masked_fill(hidden, -math.inf)


def future_keys(queries: int, keys: int) -> Any:
    return torch.ones(queries, keys, device="cuda").triu(1).bool()


def unfused_attention(arguments: dict[str, Any]) -> Callable[[], object]:
    q, k, v = operands(arguments, torch.float32)
    hidden = future_keys(arguments["queries"], arguments["keys"]) & bool(arguments["causal"])

    def work() -> object:
        scores = masked_scores(q, k, hidden)
        return scores.softmax(-1) @ v, scores.logsumexp(-1)

    return work


def unfused_module(arguments: dict[str, Any]) -> Callable[[], object]:
    batch, tokens, width, heads = (arguments[n] for n in ("batch", "tokens", "width", "heads"))
    x, w_qkv, b_qkv, w_out, b_out = (
        arguments[name].view(torch.float32) for name in ("x", "w_qkv", "b_qkv", "w_out", "b_out")
    )
    hidden = future_keys(tokens, tokens)

    def work() -> object:
        qkv = functional.linear(x.view(batch, tokens, width), w_qkv.view(-1, width), b_qkv)
        q, k, v = (
            part.view(batch, tokens, heads, -1).transpose(1, 2) for part in qkv.split(width, 2)
        )
        mixed = masked_scores(q, k, hidden).softmax(-1) @ v
        joined = mixed.transpose(1, 2).contiguous().view(batch, tokens, width)
        return functional.linear(joined, w_out.view(width, width), b_out)

    return work
