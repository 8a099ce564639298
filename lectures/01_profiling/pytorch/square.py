"""Load the float4 rung into PyTorch, check it against torch.square, and profile both."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

try:
    import torch
    from torch.utils import cpp_extension
except ModuleNotFoundError as missing:
    sys.exit(
        f"This script needs PyTorch 2.8 or later, and `{missing.name}` is not installed.\n"
        "Try `pip install torch ninja setuptools`. `./lab demo 01` works without it."
    )

HERE = Path(__file__).resolve().parent
Square = Callable[[torch.Tensor], torch.Tensor]


def require_tools() -> None:
    if torch.__version__ < "2.8":  # PyTorch's version compares as a version, not as text
        sys.exit(f"This script needs PyTorch 2.8 or later, not {torch.__version__}.")
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA GPU here. `./lab demo 01` works without one.")
    if cpp_extension.CUDA_HOME is None:
        sys.exit("PyTorch finds no CUDA toolkit. Put nvcc on your PATH, or set CUDA_HOME.")
    if not cpp_extension.is_ninja_available():
        sys.exit("PyTorch builds extensions with ninja. Try `pip install ninja`.")


def load() -> Square:
    """Compile the rung and its binding. PyTorch keeps the result until either changes."""
    module = cpp_extension.load_inline(
        name="kernel_lab_square",
        cpp_sources=(HERE / "binding.cpp").read_text(),
        cuda_sources=(HERE.parent / "square/03_float4.cu").read_text(),
        functions=["square_tensor"],
        no_implicit_headers=True,  # the kernel needs none of PyTorch's, and they are slow
    )
    square: Square = module.square_tensor
    return square


def as_custom_op(kernel: Square) -> Square:
    """Tell PyTorch what it cannot see in a kernel: the output's shape, and the derivative."""

    def forward(x: torch.Tensor) -> torch.Tensor:
        return kernel(x)

    def setup_context(ctx: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
        ctx.save_for_backward(*inputs)

    def backward(ctx: Any, gradient: torch.Tensor) -> torch.Tensor:
        return 2 * ctx.saved_tensors[0] * gradient

    op = torch.library.custom_op("kernel_lab::square", forward, mutates_args=())
    op.register_fake(lambda x: torch.empty_like(x))
    op.register_autograd(backward, setup_context=setup_context)
    square: Square = op
    return square


def refuses(square: Square, x: torch.Tensor, reason: str) -> bool:
    try:
        square(x)
    except RuntimeError as error:
        return reason in str(error)
    return False


def uses_current_stream(square: Square) -> bool:
    """A graph records only the current stream, so a launch on another would not be replayed."""
    x = torch.zeros(1000, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = square(x)
    x.normal_()
    graph.replay()
    return bool(torch.equal(y, torch.square(x)))


def check_kernel(square: Square) -> dict[str, bool]:
    def matches(x: torch.Tensor) -> bool:
        return bool(torch.equal(square(x), torch.square(x)))

    x = torch.randn(1031, 2053, device="cuda")
    return {
        "equals torch.square": matches(x),
        "takes 0 to 9 elements": all(matches(x[0, :n]) for n in range(10)),
        "takes a misaligned slice": matches(x[0, 1:]),
        "refuses a CPU tensor": refuses(square, x.cpu(), "CUDA tensor"),
        "refuses float64": refuses(square, x.double(), "float32"),
        "refuses a transposed view": refuses(square, x.t(), "contiguous"),
        "uses the current stream": uses_current_stream(square),
    }


def check_op(square: Square) -> dict[str, bool]:
    x = torch.randn(65, 7, device="cuda", requires_grad=True)
    (gradient,) = torch.autograd.grad(square(x).sum(), x)
    compiled = torch.compile(lambda t: square(t) + 1, fullgraph=True, backend="aot_eager")
    return {
        "has the gradient 2x": torch.equal(gradient, 2 * x),
        "compiles as one graph": torch.equal(compiled(x), torch.square(x) + 1),
    }


def report(title: str, results: dict[str, bool]) -> bool:
    print(title)
    for claim, holds in results.items():
        print(f"  {claim:<28}{'ok' if holds else 'WRONG'}")
    return all(results.values())


def profile(name: str, square: Square, x: torch.Tensor, traces: Path | None) -> None:
    """Print the kernels that `square` launches, with the mean time of each on the GPU."""
    square(x)  # a warm-up
    torch.cuda.synchronize()
    with torch.profiler.profile() as profiler:
        for _ in range(20):
            square(x)
        torch.cuda.synchronize()
    on_gpu = torch.autograd.DeviceType.CUDA
    kernels = [row for row in profiler.key_averages() if row.device_type == on_gpu]
    for row in kernels:
        kernel = row.key.removeprefix("void ").replace("at::native::", "")
        print(f"  {name:<14}{row.device_time_total / row.count:7.1f} us  {kernel[:50]}")
    if not kernels:
        print(f"  {name:<14}skipped: the profiler may not trace this GPU")
    if traces is not None:
        traces.mkdir(parents=True, exist_ok=True)
        profiler.export_chrome_trace(str(traces / f"{name}.json"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=Path, metavar="DIR", help="save timelines for Perfetto")
    traces = parser.parse_args().traces
    require_tools()

    print("Compiling; the first time takes about a minute.", file=sys.stderr)
    kernel = load()
    op = as_custom_op(kernel)
    fine = report("load_inline", check_kernel(kernel))
    fine &= report("custom op", check_kernel(op) | check_op(op))

    x = torch.randn(8192, 8192, device="cuda")
    print(f"profile of 8192 x 8192 on {torch.cuda.get_device_name()}")
    for name, square in {"torch.square": torch.square, "load_inline": kernel, "op": op}.items():
        profile(name, square, x, traces)
    return 0 if fine else 1


if __name__ == "__main__":
    sys.exit(main())
