"""Trains GPT-2 124M from seeded weights by our kernels and by eager PyTorch, and compares them.

usage: against_pytorch.py LIBRARY

LIBRARY is a rung, built by nvcc as a shared library: see training_speed.md. This prints each kind
of gradient's error, ten steps' losses, and how our step's time is spent. It exits with 1 if our
errors are more than half as large again as those of PyTorch's own bf16.
"""

import ctypes
import re
import runpy
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

PEERS = runpy.run_path(str(Path(__file__).parents[1] / "peers.py"))
SIZES = {"batch": 16, "length": 1024, "layers": 12, "heads": 12, "width": 768}
SIZES |= {"vocabulary": 50257, "context": 1024}
PARAMETERS, RATE, STEPS = 124_475_904, 3e-4, 10
SOLVE = "_Z5solvePKiS0_PfP13__nv_bfloat16S1_S1_S1_S1_iiiiiiifi"  # as C++ names it


def starting_point() -> dict[str, Any]:
    """GPT-2's initial scales, but with no gain exactly 1 and no bias exactly 0."""
    torch.manual_seed(1)
    flat = 0.02 * torch.randn(PARAMETERS, device="cuda")
    for name, tensor in PEERS["tensors_in"](flat, SIZES).items():
        if name.endswith("gain"):
            tensor += 1
        elif name == "token_table":
            tensor[SIZES["vocabulary"] :] = 0
    moments = {name: torch.zeros_like(flat) for name in ("first_moments", "second_moments")}
    return {"parameters": flat, **moments, **SIZES, "rate": RATE, "step": 1}


def text() -> tuple[torch.Tensor, torch.Tensor]:
    """Tokens and those that follow them. Low ones are common, so there is something to learn."""
    shares = torch.rand(SIZES["batch"], SIZES["length"] + 1, device="cuda")
    drawn = (SIZES["vocabulary"] ** shares).long() - 1
    return drawn[:, :-1].contiguous(), drawn[:, 1:].contiguous()


class Ours:
    """The rung, with the methods of peers.py's Trainer."""

    def __init__(self, library: str, start: dict[str, Any]) -> None:
        self.solve = ctypes.CDLL(library)[SOLVE]
        flat = start["parameters"]
        self.state = [flat.clone(), flat.bfloat16(), *(torch.zeros_like(flat) for _ in range(3))]
        self.steps = 0

    def step(self, tokens: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        self.steps += 1
        losses = torch.empty(tokens.numel(), device="cuda")
        arrays = [tokens.int(), targets.int(), *self.state, losses]
        pointers = [ctypes.c_void_p(array.data_ptr()) for array in arrays]
        self.solve(*pointers, *SIZES.values(), ctypes.c_float(RATE), self.steps)
        return losses

    def gradients(self) -> Any:
        return PEERS["tensors_in"](self.state[2], SIZES)


def worst_errors(gradients: Any, exact: Any) -> dict[str, float]:
    """For each kind of tensor, the largest |error| / |gradient| in any layer."""
    worst: dict[str, float] = defaultdict(float)
    for name, wanted in exact.items():
        error = ((gradients[name] - wanted).norm() / wanted.norm()).nan_to_num(torch.inf)
        kind = name.lstrip("0123456789.")
        worst[kind] = max(worst[kind], float(error))
    return worst


def compare(ours: Ours, start: dict[str, Any]) -> bool:
    exact, narrow = (PEERS["Trainer"](start, t, False) for t in (torch.float32, torch.bfloat16))
    losses, errors = [], []
    for step in range(STEPS):
        batch = text()
        losses.append([float(one.step(*batch).mean()) for one in (exact, narrow, ours)])
        if step == 0:
            errors = [worst_errors(one.gradients(), exact.gradients()) for one in (narrow, ours)]
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print(f"{'error against fp32':22}{'PyTorch bf16':>13}{'ours':>9}")
    for kind, theirs in errors[0].items():
        print(f"{kind:22}{theirs:13.2%}{errors[1][kind]:9.2%}")
    print(f"\n{'step':4}{'PyTorch fp32':>14}{'PyTorch bf16':>14}{'ours':>9}")
    for step, row in enumerate(losses, 1):
        print(f"{step:4}{row[0]:14.4f}{row[1]:14.4f}{row[2]:9.4f}")
    close = all(errors[1][kind] <= 1.5 * theirs for kind, theirs in errors[0].items())
    return close and all(abs(row[2] / row[0] - 1) < 1e-3 for row in losses)


def profile(ours: Ours) -> None:
    """Kernels overlap a little, so each is charged from the end of the last to its own end."""
    batch = [one.int() for one in text()]
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        for _ in range(1 + STEPS):
            ours.step(*batch)
        torch.cuda.synchronize()
    events = [one for one in profiler.events() if one.device_type.name == "CUDA"]
    events.sort(key=lambda one: one.time_range.end)
    launches = len(events) // (1 + STEPS)
    times = defaultdict(list)
    now = events[launches - 1].time_range.end  # the first step also waits for the host
    for event in events[launches:]:
        name = re.sub(r"void |\w+::|\(.*|, attention_backward::\w+| (?=>)", "", event.name)
        times[name].append(event.time_range.end - now)
        now = event.time_range.end
    total = sum(map(sum, times.values()))
    print(f"\n{torch.cuda.get_device_name()}\n{'kernel':56}{'launches':>9}{'us':>8}{'share':>7}")
    for name, each in times.items():
        print(f"{name:56}{len(each) // STEPS:9}{sum(each) / STEPS:8.0f}{sum(each) / total:7.1%}")
    print(f"{'a step':56}{launches:9}{total / STEPS:8.0f}")


def main(library: str) -> int:
    start = starting_point()
    ours = Ours(str(Path(library).resolve()), start)
    agrees = compare(ours, start)
    profile(ours)
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
