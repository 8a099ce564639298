"""What `./lab bench` times this lecture's top rung against."""

import ctypes
from collections.abc import Callable
from typing import Any

import torch


def adamw(arguments: dict[str, Any]) -> Callable[[], object]:
    """torch.optim.AdamW(fused=True), on its own copy of the same tensors and the same state."""
    sizes = list((ctypes.c_size_t * arguments["count"]).from_address(arguments["host_sizes"]))
    flat = {
        name: arguments[name].view(torch.float32).clone()
        for name in ("params", "grads", "means", "squares")
    }
    params, grads, means, squares = (list(array.split(sizes)) for array in flat.values())
    optimizer = torch.optim.AdamW(params, fused=True)
    for param, grad, mean, square in zip(params, grads, means, squares, strict=True):
        param.grad = grad
        step = torch.zeros((), device=param.device)
        optimizer.state[param] = {"step": step, "exp_avg": mean, "exp_avg_sq": square}

    def advance() -> None:
        for _ in range(arguments["steps"]):
            optimizer.step()

    # Timing takes the state ever further, so the answer to compare is that of the first call.
    advance()
    first_answer = tuple(flat[name].clone() for name in ("params", "means", "squares"))

    def work() -> tuple[torch.Tensor, ...]:
        advance()
        return first_answer

    return work
