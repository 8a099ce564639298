"""Checks each Triton twin against PyTorch, at an awkward size and a large one, and times both.

usage: python3 lectures/14_tensor_compiler/twins/compare.py
"""

import sys
from collections.abc import Callable
from functools import partial

try:
    import kernels
    import torch
    from triton.testing import do_bench
except ImportError as error:
    print(f"The twins need PyTorch and Triton: {error}", file=sys.stderr)
    sys.exit(2)

Operation = Callable[..., torch.Tensor]
Arguments = list[torch.Tensor]


def gray_in_torch(rgb: torch.Tensor) -> torch.Tensor:
    return (0.2989 * rgb[0] + 0.5870 * rgb[1] + 0.1140 * rgb[2]).to(torch.uint8)


def compare(
    name: str, twin: Operation, peer: Operation, cases: list[Arguments], tolerance: float
) -> bool:
    """The tolerance is a share of the largest value. The last case is timed."""
    right = True
    for arguments in cases:
        got, expected = twin(*arguments).float(), peer(*arguments).float()
        right &= bool((got - expected).abs().max() <= tolerance * expected.abs().max())
    ours, theirs = (
        1000 * do_bench(partial(operation, *cases[-1]), warmup=5, rep=30, return_mode="median")
        for operation in (twin, peer)
    )
    print(f"{name:<28} {'ok' if right else 'WRONG':<7} {ours:7.0f} us {theirs:7.0f} us")
    return right


def main() -> int:
    if not torch.cuda.is_available():
        print("The twins need a GPU that PyTorch can use.", file=sys.stderr)
        return 2
    torch.manual_seed(1)
    normal = partial(torch.randn, device="cuda")
    half = partial(normal, dtype=torch.float16)
    picture = partial(torch.randint, 0, 256, device="cuda", dtype=torch.uint8)
    vectors = [[normal(1025)], [normal(2**25)]]
    pictures = [[picture((3, 67, 257))], [picture((3, 4096, 4096))]]
    scores = [[normal(3, 1025)], [normal(4096, 4096)]]
    factors = [[half(1100, 33), half(33, 131)], [half(8192, 8192), half(8192, 8192)]]

    print(f"{'twin':<28} {'verdict':<7} {'Triton':>10} {'PyTorch':>10}")
    verdicts = [
        compare("copy, 2^25", kernels.copy, torch.clone, vectors, 0),
        # A shade on the edge of a whole number may be cut either way.
        compare("gray, 4096 x 4096", kernels.gray, gray_in_torch, pictures, 1.5 / 255),
        compare(
            "softmax, 4096 x 4096", kernels.softmax, partial(torch.softmax, dim=1), scores, 1e-5
        ),
    ]
    for group in (1, 8):
        twin = partial(kernels.matmul, group=group)
        verdicts.append(compare(f"matmul, 8192^3, group {group}", twin, torch.mm, factors, 2e-3))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
