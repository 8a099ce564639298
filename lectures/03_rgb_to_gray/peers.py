"""What `./lab bench` times this lecture's top rung against."""

from collections.abc import Callable
from typing import Any

import torch


def gray(arguments: dict[str, Any]) -> Callable[[], object]:
    rgb = arguments["rgb"].view(arguments["height"], arguments["width"], 3)

    def convert(image: torch.Tensor) -> torch.Tensor:
        luma = 0.2989 * image[..., 0] + 0.5870 * image[..., 1] + 0.1140 * image[..., 2]
        return luma.to(torch.uint8)

    compiled = torch.compile(convert, dynamic=False)
    return lambda: compiled(rgb)
