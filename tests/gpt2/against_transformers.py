"""Holds `./lab gpt2` to Hugging Face's transformers, on seeded weights.

usage: against_transformers.py LAB LAYERSxHEADSxWIDTHxVOCABULARY BATCHxLENGTH KERNELS...

For each choice of kernels it compares the logits of a prompt and its continuation, the first step's
gradients, ten steps' losses, and what transformers makes of the saved model.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

TEXT = Path(__file__).parents[2] / "README.md"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PROMPT = "Le café's 2 kernels"

# The most that logits and each tensor of gradients may differ by, as a share of their norm; and
# losses, as a share of themselves. bf16 keeps 8 bits, and fp32 24.
BOUNDS = {"solutions": (1e-4, 1e-3, 1e-4), "fastest": (2e-2, 5e-2, 1e-2)}


def run(lab, folder, *words):
    report = folder / "report.json"
    command = [lab, "gpt2", *map(str, words), "--json", report]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return json.loads(report.read_text())


def load(folder):
    return GPT2LMHeadModel.from_pretrained(folder).to(DEVICE).eval()


def distance(ours, theirs):
    return float((ours.to(theirs.device) - theirs).norm() / theirs.norm())


def train(model, text, report):
    """The losses of the same steps as in the report, and the gradients of the first."""
    groups = [
        {"params": [p for p in model.parameters() if p.dim() == dim], "weight_decay": decay}
        for dim, decay in ((2, 0.1), (1, 0.0))
    ]
    optimiser = torch.optim.AdamW(groups, lr=report["rate"], betas=(0.9, 0.95))
    losses, gradients = [], None
    for starts in report["starts"]:
        rows = [text[start : start + report["length"] + 1] for start in starts]
        batch = torch.tensor(rows, device=DEVICE)
        logits = model(batch[:, :-1]).logits
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), batch[:, 1:].flatten())
        optimiser.zero_grad()
        loss.backward()
        gradients = gradients or {name: p.grad.clone() for name, p in model.named_parameters()}
        optimiser.step()
        losses.append(loss.item())
    return losses, gradients


def seed_model(lab, folder, size, length):
    """Its biases and gains are random too, so that none of them can be left out unnoticed."""
    layers, heads, width, vocabulary = map(int, size.split("x"))
    run(
        lab,
        folder,
        "--train",
        TEXT,
        "--steps",
        0,
        "--out",
        folder / "model",
        "--kernels",
        "solutions",
    )
    torch.manual_seed(1)
    with torch.device(DEVICE):
        model = GPT2LMHeadModel(
            GPT2Config(
                vocab_size=vocabulary,
                n_positions=max(length, 64),
                n_embd=width,
                n_layer=layers,
                n_head=heads,
                bos_token_id=256,
                eos_token_id=256,
            )
        )
    for parameter in model.parameters():
        if parameter.dim() == 1:
            parameter.data += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder / "model")


def compare(lab, folder, kernels, batch, length):
    tensors = folder / "tensors"
    common = ["--model", folder / "model", "--kernels", kernels, "--tensors", tensors]
    model = load(folder / "model")
    spoken = run(lab, folder, PROMPT, "--tokens", 5, *common)
    tokens = torch.tensor([spoken["prompt_tokens"] + spoken["tokens"][:-1]], device=DEVICE)
    with torch.no_grad():
        theirs = model(tokens).logits[0, len(spoken["prompt_tokens"]) - 1 :]
    logits = distance(load_file(tensors)["logits"], theirs)

    out = folder / kernels
    shape = ["--batch", batch, "--length", length]
    report = run(lab, folder, "--train", TEXT, "--steps", 10, "--out", out, *shape, *common)
    losses, wanted = train(model, list(TEXT.read_bytes()), report)
    ours = load_file(tensors)
    gradients = max(distance(ours[name], gradient) for name, gradient in wanted.items())
    loss = max(abs(a - b) / b for a, b in zip(report["losses"], losses, strict=True))
    with torch.no_grad():
        saved = distance(load(out)(tokens).logits, model(tokens).logits)
    print(
        f"{kernels} on {report['backend']}: logits {logits:.1e}, gradients {gradients:.1e}, "
        f"losses {loss:.1e} (from {losses[0]:.3f} to {losses[-1]:.3f}), saved model {saved:.1e}"
    )
    assert AutoTokenizer.from_pretrained(out)(PROMPT).input_ids == spoken["prompt_tokens"]
    for_logits, for_gradients, for_losses = BOUNDS[kernels]
    return (
        logits < for_logits
        and gradients < for_gradients
        and loss < for_losses
        and saved < 10 * for_logits
    )


def main(lab, size, batch_shape, *choices):
    batch, length = map(int, batch_shape.split("x"))
    with tempfile.TemporaryDirectory() as name:
        seed_model(lab, Path(name), size, length)
        results = [compare(lab, Path(name), kernels, batch, length) for kernels in choices]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
