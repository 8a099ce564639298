"""Writes recorded.json and tokenizer.json: what transformers makes of the tests' inputs.

usage: record.py LAB
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import torch
import transformers
from against_transformers import load, run, train
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

HERE = Path(__file__).parent
LESSON = "Threads make warps, warps make blocks, and blocks make a grid.\n" * 4

TEXTS = [
    "Hello, world! It's 2026; they'll've said I'M 'quoted' and o'clock'd.",
    "  two   three    four\tand a tab \t\n\n\n  ends with spaces   ",
    "naïve café, cafe\u0301, ŁÓDŹ, straße, Ελλάς, русский, עברית, العربية, हिन्दी, ไทย",
    "并行计算，GPU 上的线程。スレッドとワープ、스레드",
    "🙂🙂 👩\u200d💻 🇯🇵 ❤\ufe0f a🙂b",
    "x1y22 3.14 1,000 ½ ² Ⅳ ٣٤ a_b __global__ <<<1, 32>>>",
    "no\u00a0break \u2003em\u3000wide \u0085next \u180e \u180ex \u200b \ufeff \x1c\x1f x\r\n\x0b y",
    "one<|endoftext|> two <|endoftext|><|endoftext|> <|endoftext",
    " ",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa !!!!!!!!!!!!!!!!!!!!!!! ------------------------",
]

PROMPTS = [
    "The best way to learn CUDA is to write a",
    "Alan Turing once wrote that computers would",
    "def add(a, b):\n    return",
    "The capital of France is",
    "1, 2, 3, 4,",
    "Le café était très",
    "東京は日本の",
    "I love it 🙂 and",
    "Once   upon   a   time",
    "",
]


def random_text(chance):
    """Of characters that Unicode has had since version 10, so that every library knows them."""
    ranges = [(1, 0x7F)] * 4 + [
        (0x80, 0x52F),
        (0x2000, 0x205F),
        (0x4E00, 0x4F00),
        (0x1F600, 0x1F64F),
    ]
    pieces = [" ", "  ", "\n", "'s", "'ll", " the", "ing"]
    return "".join(
        chance.choice(pieces)
        if chance.random() < 0.3
        else chr(chance.randint(*chance.choice(ranges)))
        for _ in range(300)
    )


def small_tokenizer():
    """It learns its merges with no regard for words, so a word that is cut wrongly shows."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    trainer = trainers.BpeTrainer(
        vocab_size=1000,
        special_tokens=["<|endoftext|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        max_token_length=4,
    )
    tokenizer.train_from_iterator(TEXTS, trainer)
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.save(str(HERE / "tokenizer.json"), pretty=False)
    return tokenizer


def greedy(model, tokens, count, end):
    made = []
    while len(made) < count and end not in made:
        with torch.no_grad():
            made.append(int(model(torch.tensor([(tokens or [end]) + made])).logits[0, -1].argmax()))
    return made


def tiny_model(lab, folder):
    """PyTorch trains the seeded model on the same batches, and then speaks with it."""
    (folder / "lesson.txt").write_text(LESSON)
    options = ["--size", "2x2x16", "--batch", "2", "--length", "9", "--kernels", "solutions"]
    words = ["--train", folder / "lesson.txt", *options, "--tensors", folder / "tensors"]
    run(lab, folder, *words, "--steps", 0, "--out", folder / "seeded")
    report = run(lab, folder, *words, "--steps", 10, "--out", folder / "trained")
    model = load(folder / "seeded")
    losses, _ = train(model, list(LESSON.encode()), report)
    prompt = "Threads make warps"
    with torch.no_grad():
        logits = model(torch.tensor([list(prompt.encode())])).logits[0, -1].tolist()
    return {
        "text": LESSON,
        "options": options,
        "losses": losses,
        "prompt": prompt,
        "logits": [round(logit, 5) for logit in logits],
        "tokens": greedy(model, list(prompt.encode()), 16, 256),
    }


def main(lab):
    small = small_tokenizer()
    real = transformers.AutoTokenizer.from_pretrained("openai-community/gpt2")
    continuations = []
    for name, prompts in (
        ("openai-community/gpt2", PROMPTS),
        ("distilbert/distilgpt2", PROMPTS[:1]),
    ):
        model = load(name)
        for prompt in prompts:
            tokens = greedy(model, real(prompt).input_ids, 20, real.eos_token_id)
            continuations.append({"model": name, "prompt": prompt, "tokens": tokens})
    with tempfile.TemporaryDirectory() as folder:
        tiny = tiny_model(lab, Path(folder))
    recorded = {
        "made_with": f"transformers {transformers.__version__}, PyTorch {torch.__version__}",
        "tiny": tiny,
        "texts": [
            {"text": text, "small": small.encode(text).ids, "gpt2": real(text).input_ids}
            for text in [*TEXTS, random_text(random.Random(1))]
        ],
        "continuations": continuations,
    }
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in recorded.items()]
    (HERE / "recorded.json").write_text("{" + ",\n".join(lines) + "}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
