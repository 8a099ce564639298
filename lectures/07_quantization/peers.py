"""What `./lab bench` times this lecture's top rung against."""

from collections.abc import Callable
from typing import Any

import torch

GROUP = 128
INNER_K_TILES = 8


def int4_gemv(arguments: dict[str, Any]) -> Callable[[], object]:
    """PyTorch's kernel on the same weights, reordered for it beforehand, with offsets of zero."""
    rows, cols = arguments["rows"], arguments["cols"]
    pairs = arguments["weights"].view(rows, cols // 2)
    first_in_high_bits = (pairs << 4) | (pairs >> 4)
    weights = torch._convert_weight_to_int4pack(first_in_high_bits, INNER_K_TILES)
    scales = arguments["scales"].view(torch.bfloat16).view(rows, cols // GROUP).t()
    scales_and_offsets = torch.stack([scales, torch.zeros_like(scales)], dim=2).contiguous()
    x = arguments["x"].view(torch.bfloat16).view(1, cols)
    return lambda: torch._weight_int4pack_mm(x, weights, GROUP, scales_and_offsets)
