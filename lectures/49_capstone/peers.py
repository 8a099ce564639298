"""What `./lab bench` times the capstone's top rungs against: the same model, in PyTorch."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

Arguments = dict[str, Any]
Work = Callable[[], object]
Tensors = dict[str, torch.Tensor]


def tensors_in(flat: torch.Tensor, sizes: Arguments) -> Tensors:
    """Views of each tensor in a flat array, in the order of common/gpt2/layout.hpp."""
    width, layers = sizes["width"], range(sizes["layers"])
    linears = {"qkv": (3, 1), "projection": (1, 1), "up": (4, 1), "down": (1, 4)}
    vectors = {"attention_norm.gain": 1, "attention_norm.bias": 1, "qkv.bias": 3}
    vectors |= {"projection.bias": 1, "mlp_norm.gain": 1, "mlp_norm.bias": 1}
    vectors |= {"up.bias": 4, "down.bias": 1}
    shapes: dict[str, tuple[int, ...]] = {
        "token_table": (math.ceil(sizes["vocabulary"] / 128) * 128, width),
        "position_table": (sizes["context"], width),
    }
    for i in layers:
        shapes |= {
            f"{i}.{name}.weights": (m * width, n * width) for name, (m, n) in linears.items()
        }
    for i in layers:
        shapes |= {f"{i}.{name}": (n * width,) for name, n in vectors.items()}
    shapes |= {"final_norm.gain": (width,), "final_norm.bias": (width,)}
    parts = flat.split([math.prod(shape) for shape in shapes.values()])
    return {name: part.view(shapes[name]) for name, part in zip(shapes, parts, strict=True)}


def token_losses(
    p: Tensors, tokens: torch.Tensor, targets: torch.Tensor, sizes: Arguments, dtype: torch.dtype
) -> torch.Tensor:
    """Casts as autocast does, but keeps the residual stream narrow too, as our kernels do."""
    batch, length = tokens.shape

    def norm(x: torch.Tensor, name: str) -> torch.Tensor:
        gain, bias = p[f"{name}.gain"], p[f"{name}.bias"]
        return functional.layer_norm(x.float(), gain.shape, gain, bias).to(dtype)

    def linear(x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, p[f"{name}.weights"].to(dtype), p[f"{name}.bias"].to(dtype))

    x = (functional.embedding(tokens, p["token_table"]) + p["position_table"][:length]).to(dtype)
    for i in range(sizes["layers"]):
        qkv = linear(norm(x, f"{i}.attention_norm"), f"{i}.qkv").chunk(3, dim=-1)
        q, k, v = (one.view(batch, length, sizes["heads"], -1).transpose(1, 2) for one in qkv)
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + linear(attended.transpose(1, 2).flatten(2), f"{i}.projection")
        hidden = functional.gelu(linear(norm(x, f"{i}.mlp_norm"), f"{i}.up"), approximate="tanh")
        x = x + linear(hidden, f"{i}.down")
    logits = functional.linear(norm(x, "final_norm"), p["token_table"].to(dtype)).flatten(0, 1)
    is_token = torch.arange(logits.shape[1], device=logits.device) < sizes["vocabulary"]
    logits = torch.where(is_token, logits.float(), -math.inf)
    return functional.cross_entropy(logits, targets.flatten(), reduction="none")


class Trainer:
    """Takes steps from where `arguments` stand, on its own copy of the parameters and moments."""

    def __init__(self, arguments: Arguments, dtype: torch.dtype, compiled: bool) -> None:
        def copy(name: str) -> Tensors:
            views = tensors_in(arguments[name].view(torch.float32), arguments)
            return {key: view.clone() for key, view in views.items()}

        self.sizes = {name: arguments[name] for name in ("layers", "heads", "vocabulary")}
        self.dtype = dtype
        self.losses_of = torch.compile(token_losses, dynamic=False) if compiled else token_losses
        self.parameters = {name: one.requires_grad_() for name, one in copy("parameters").items()}
        self.means, self.squares = copy("first_moments"), copy("second_moments")
        groups = [
            {"params": [p for p in self.parameters.values() if p.dim() == n], "weight_decay": decay}
            for n, decay in ((2, 0.1), (1, 0.0))
        ]
        self.optimizer = torch.optim.AdamW(groups, arguments["rate"], (0.9, 0.95), fused=True)
        for name, p in self.parameters.items():
            self.optimizer.state[p] = {
                "step": torch.tensor(arguments["step"] - 1.0, device=p.device),
                "exp_avg": self.means[name],
                "exp_avg_sq": self.squares[name],
            }

    def step(self, tokens: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        self.optimizer.zero_grad()
        losses = self.losses_of(self.parameters, tokens, targets, self.sizes, self.dtype)
        losses.mean().backward()
        self.optimizer.step()
        return losses.detach()

    def gradients(self) -> Tensors:
        return {name: p.grad for name, p in self.parameters.items()}


def gpt2_train(arguments: Arguments) -> Work:
    """Model and loss compiled, with cuDNN's flash attention where it can, and the fused AdamW."""
    tokens, targets = (
        arguments[name].view(torch.int32).view(arguments["batch"], -1).long()
        for name in ("tokens", "targets")
    )
    trainer = Trainer(arguments, torch.bfloat16, compiled=True)

    def flat(tensors: Tensors) -> torch.Tensor:
        return torch.cat([one.detach().flatten() for one in tensors.values()])

    with sdpa_kernel([SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION], set_priority=True):
        losses = trainer.step(tokens, targets)  # which compiles, and so chooses for good
    parameters, gradients = flat(trainer.parameters), flat(trainer.gradients())
    moments = flat(trainer.means), flat(trainer.squares)
    first_answer = parameters, parameters.bfloat16(), gradients, *moments, losses

    def timed() -> tuple[torch.Tensor, ...]:
        trainer.step(tokens, targets)
        return first_answer

    return timed


def decode_layer(
    x: torch.Tensor,
    p: Tensors,
    keys: torch.Tensor,
    values: torch.Tensor,
    at: torch.Tensor,
    seen: int,
) -> torch.Tensor:
    def linear(x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, p[f"{name}.weights"], p[f"{name}.bias"])

    def norm(name: str) -> torch.Tensor:
        return functional.layer_norm(x, x.shape[-1:], p[f"{name}.gain"], p[f"{name}.bias"])

    q, k, v = linear(norm("attention_norm"), "qkv").view(3, 1, -1, 1, 64)
    keys[:, :, at], values[:, :, at] = k, v
    attended = functional.scaled_dot_product_attention(q, keys[:, :, :seen], values[:, :, :seen])
    x = x + linear(attended.reshape(x.shape), "projection")
    return x + linear(functional.gelu(linear(norm("mlp_norm"), "up"), approximate="tanh"), "down")


def decode_logits(x: torch.Tensor, p: Tensors) -> torch.Tensor:
    x = functional.layer_norm(x, x.shape[-1:], p["final_norm.gain"], p["final_norm.bias"])
    return functional.linear(x, p["token_table"]).float()


def gpt2_decode(arguments: Arguments, tuned: bool = False) -> Work:
    """A compiled layer, used for every layer, and the whole token replayed as one CUDA graph."""
    views = tensors_in(arguments["parameters"].view(torch.bfloat16), arguments)
    p = {name: view.clone() for name, view in views.items()}
    ends = {name: p[name] for name in ("token_table", "final_norm.gain", "final_norm.bias")}
    layers = [
        {name.partition(".")[2]: one for name, one in p.items() if name.startswith(f"{i}.")}
        for i in range(arguments["layers"])
    ]
    shape = (-1, 1, arguments["heads"], arguments["context"], 64)
    cache = [half.clone() for half in arguments["cache"].view(torch.bfloat16).view(shape)]
    position = arguments["position"]
    at = torch.tensor([position], device=cache[0].device)
    options = {"coordinate_descent_tuning": tuned}
    through = torch.compile(decode_layer, fullgraph=True, dynamic=False, options=options)
    logits_of = torch.compile(decode_logits, fullgraph=True, dynamic=False, options=options)

    def forward() -> torch.Tensor:
        x = p["token_table"][arguments["token"], None] + p["position_table"][position]
        for layer, keys, values in zip(layers, cache[::2], cache[1::2], strict=True):
            x = through(x, layer, keys, values, at, position + 1)
        return logits_of(x, ends)[0, : arguments["vocabulary"]]

    forward()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        logits = forward()
    answer = torch.stack(cache), logits

    def replay() -> tuple[torch.Tensor, ...]:
        graph.replay()
        return answer

    replay.reads = forward  # type: ignore[attr-defined]  # a graph does not keep its inputs alive
    return replay


def gpt2_decode_tuned(arguments: Arguments) -> Work:
    """With gpt-fast's setting, under which each product becomes a tuned, fused reduction."""
    return gpt2_decode(arguments, tuned=True)
