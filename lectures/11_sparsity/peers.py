"""What `./lab bench` times this lecture's top rung against."""

from collections.abc import Callable
from typing import Any

import torch


def operands(arguments: dict[str, Any]) -> tuple[torch.Tensor, torch.Tensor]:
    """The sparse matrix with its zeros put back, and the transpose of b."""
    m, k, n = arguments["m"], arguments["k"], arguments["n"]
    # [strip][patch][g][t][low or high half] becomes [row][16 columns].
    halves = arguments["metadata"].view(torch.int16).view(m // 16, k // 64, 8, 4, 2)
    by_row = halves.permute(0, 4, 2, 1, 3).reshape(m, k // 16, 1).long()
    positions = (by_row >> torch.arange(0, 16, 2, device=by_row.device)) & 3
    values = arguments["values"].view(torch.bfloat16).view(m, k // 4, 2)
    dense = values.new_zeros(m, k // 4, 4).scatter_(2, positions.view(m, k // 4, 2), values)
    return dense.view(m, k), arguments["b"].view(torch.bfloat16).view(n, k).t()


def cusparselt(arguments: dict[str, Any]) -> Callable[[], object]:
    """cuSPARSELt, with the matrix compressed and the fastest algorithm found beforehand."""
    a, b = operands(arguments)
    compressed = torch._cslt_compress(a)
    algorithm = torch._cslt_sparse_mm_search(compressed, b)
    return lambda: torch._cslt_sparse_mm(compressed, b, alg_id=algorithm)
