"""What `./lab bench` times this lecture's MLP against."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn.functional import linear, relu


def mlp(arguments: dict[str, Any]) -> Callable[[], object]:
    """Three layers as nn.Sequential would run them, in fp32 and with PyTorch's defaults."""
    x, w1, w2, w3 = (
        arguments[name].view(torch.float32).view(-1, width)
        for name, width in (("x", 48), ("w1", 48), ("w2", 64), ("w3", 40))
    )
    return lambda: linear(relu(linear(relu(linear(x, w1)), w2)), w3)
