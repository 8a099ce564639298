"""What `./lab bench` times this lecture's top rung against."""

from collections.abc import Callable
from typing import Any

import torch


def gelu(arguments: dict[str, Any]) -> Callable[[], object]:
    values = arguments["in"].view(torch.float32)
    return lambda: torch.nn.functional.gelu(values, approximate="tanh")
