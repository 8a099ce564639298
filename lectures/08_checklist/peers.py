"""What `./lab bench` times this lecture's top rung against."""

from collections.abc import Callable
from typing import Any

import torch


def device_copy(arguments: dict[str, Any]) -> Callable[[], object]:
    """Moves the same bytes as a transpose, in the order that suits memory best."""
    source = arguments["in"]
    target = torch.empty_like(source)
    return lambda: target.copy_(source)
