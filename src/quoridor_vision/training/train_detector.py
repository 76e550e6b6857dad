"""Trains the guard's detector on drawn tables and hands, and writes its two halves as ONNX.

docs/guard.md says how to run it.
It uses one core, so that a seed gives the same weights again on the same kind of processor.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from examples import IGNORED, SIZE_PX, Example, random_example
from tables import random_table
from torch import nn
from torch.nn import functional

from quoridor_vision.guard.detector import WEIGHTS
from quoridor_vision.guard.view import PX_PER_CELL

_FEATURES = 22
_BATCH, _NEW_EXAMPLES = 32, 11  # For each step. Making one takes longer than learning from it.
_KEPT_EXAMPLES, _KEPT_TABLES = 6000, 300
_STEPS_PER_TABLE = 15
_LEARNING_RATE, _WEIGHT_DECAY = 6e-3, 0.03


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Compare(nn.Module):
    """Gives the logits of `covered` and `moved_pieces`, and then features for `sort`."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(_layer(8, 16, 2), _layer(16, 32, 2), _layer(32, 32))
        wide = [_layer(32, 48, 2), _layer(48, 48), _layer(48, 48)]
        self.wide = nn.Sequential(*wide, nn.ConvTranspose2d(48, 32, 2, 2))
        self.joined = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 2 + _FEATURES, 1))

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        near = self.near(pictures)
        return self.joined(near + self.wide(near))


def _sort() -> nn.Module:
    return nn.Sequential(_layer(_FEATURES + 2, 16), _layer(16, 16), nn.Conv2d(16, 1, 1))


def _batch(examples: list[Example], rng: np.random.Generator) -> list[torch.Tensor]:
    """Turned and mirrored, so that nothing is learned of which way the table lies."""
    quarters, mirrored = int(rng.integers(4)), [3] if rng.random() < 0.5 else []
    stacks = (
        torch.from_numpy(np.stack([getattr(example, name) for example in examples]))
        for name in ("pictures", "gantry", "answers")
    )
    turned = (stack.rot90(quarters, (2, 3)).flip(mirrored) for stack in stacks)
    return [stack.contiguous(memory_format=torch.channels_last) for stack in turned]


def _losses(logits: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    """Of each plane by its cells; then of the intruders by whole examples, since one false cell
    stops the gantry, and a fingertip counts as much as an arm."""
    errors = functional.binary_cross_entropy_with_logits(logits, answers.clamp(0), reduction="none")
    by_cell = (errors * (answers != IGNORED)).mean(dim=(0, 2, 3))
    found, wanted = logits[:, 2].flatten(1), answers[:, 2].flatten(1)
    worst_false = functional.softplus(found.masked_fill(wanted != 0, -30).topk(2).values)
    best_true = found.masked_fill(wanted != 1, -30).topk(2).values
    missed = functional.softplus(-best_true) * (best_true > -30)
    return torch.stack([*by_cell, 0.1 * worst_false.mean(), 0.1 * missed.mean()])


def train(seed: int, steps: int) -> tuple[nn.Module, nn.Module]:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    networks = nn.ModuleList([Compare(), _sort()]).to(memory_format=torch.channels_last)
    compare, sort = networks
    optimiser = torch.optim.AdamW(networks.parameters(), weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, steps, pct_start=0.04)
    tables = [random_table(f"{seed} first {n}") for n in range(min(steps, 30))]
    examples: list[Example] = []
    recent = torch.zeros(5)
    for step in range(steps):
        if step % _STEPS_PER_TABLE == 0:
            tables = [*tables, random_table(f"{seed} {step}")][-_KEPT_TABLES:]
        examples += [random_example(rng, tables[n]) for n in rng.choice(len(tables), _NEW_EXAMPLES)]
        del examples[:-_KEPT_EXAMPLES]
        chosen = [examples[n] for n in rng.choice(len(examples), _BATCH)]
        pictures, gantry, answers = _batch(chosen, rng)
        planes = compare(pictures)
        intruders = sort(torch.cat([planes[:, 2:], gantry], dim=1))
        losses = _losses(torch.cat([planes[:, :2], intruders], dim=1), answers)
        optimiser.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(networks.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        recent += (losses.detach() - recent) / min(step + 1, 200)
        if step % 500 == 0:
            print(f"Step {step} of {steps}:", *(f"{loss:.4f}" for loss in recent), flush=True)
    return compare.eval(), sort.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=24_000)
    parser.add_argument("--out", type=Path, default=WEIGHTS, metavar="DIR")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    args.out.mkdir(parents=True, exist_ok=True)
    compare, sort = train(args.seed, args.steps)
    cells = SIZE_PX // PX_PER_CELL
    shapes = {"compare": (1, 8, SIZE_PX, SIZE_PX), "sort": (1, _FEATURES + 2, cells, cells)}
    for (name, shape), network in zip(shapes.items(), (compare, sort), strict=True):
        path = args.out / f"{name}.onnx"
        torch.onnx.export(network, torch.zeros(shape), path, dynamo=False, opset_version=11)


if __name__ == "__main__":
    main()
