"""The shared training loop: schedule, weight averaging, checkpoints and devices."""

import argparse
import gc
import hashlib
import math
import random
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WORKER_COUNT = 4 if DEVICE.type == "cuda" else 0
CHECKPOINT_SECONDS = 120
# Flags that are excluded from the checkpoint's fingerprint.
LOCATION_AND_STOP_FLAGS = {"work", "out", "dev", "max_steps"}
# Matches the parameter names of pretrained networks, here and in the gliner library.
ENCODER_NAME = re.compile("transformer|bert_layer|labels_encoder")


@dataclass
class Schedule:
    """Training length, learning rates and checkpoint path."""

    checkpoint: Path
    epochs: int
    encoder_rate: float
    head_rate: float
    seed: int = 0
    max_steps: int | None = None
    fingerprint: str = ""  # of the flags and data; a checkpoint must match it to be resumed
    averaging_fraction: float = 0.15  # the final weights average over about this fraction of the steps
    weight_decay: float = 0.01
    cosine: bool = False  # cosine annealing instead of linear warm-up and decay
    patience: int = 0  # early stopping: epochs without a better after_epoch score; keeps the best weights

    def compute_rate_factor(self, progress: float) -> float:
        """Return the learning rate multiplier at progress in [0, 1]."""
        return (1 + math.cos(math.pi * progress)) / 2 if self.cosine else min(progress / 0.05, 1.05 - progress, 1)


def add_arguments(parser: argparse.ArgumentParser, epochs: int, encoder_rate: float, head_rate: float) -> None:
    """Add the flags that build_schedule reads."""
    parser.add_argument("--work", type=Path, required=True, help="directory for checkpoints; the same command resumes")
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--encoder-rate", type=float, default=encoder_rate)
    parser.add_argument("--head-rate", type=float, default=head_rate)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-steps", type=int, help="stop after this many steps, to test the pipeline")


def build_schedule(arguments: argparse.Namespace, data: object, name: str = "checkpoint") -> Schedule:
    """Build a schedule from the flags, and seed torch. data is the training data, for the fingerprint."""
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(arguments.seed)
    flags = {key: str(value) for key, value in vars(arguments).items() if key not in LOCATION_AND_STOP_FLAGS}
    rates, fingerprint = (arguments.encoder_rate, arguments.head_rate), compute_fingerprint([flags, data])
    return Schedule(
        arguments.work / f"{name}.pt", arguments.epochs, *rates, arguments.seed, arguments.max_steps, fingerprint
    )


def compute_fingerprint(value: object) -> str:
    """Hash nested dataclasses, containers and arrays, ignoring the order of dicts and sets."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value) if field.compare}
    if isinstance(value, dict | set):
        value = sorted(map(compute_fingerprint, value.items() if isinstance(value, dict) else value))
    if isinstance(value, list | tuple) and not all(isinstance(item, str | int) for item in value):
        value = list(map(compute_fingerprint, value))
    return hashlib.sha256(value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()).hexdigest()


def autocast() -> torch.autocast:
    """Enable bfloat16 if the device supports it natively, which doubles the speed."""
    on_gpu = DEVICE.type == "cuda"
    native = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=native)


class _ByteDropout(nn.Dropout):
    """Dropout with one random byte per element. PyTorch samples a double, which takes a tenth of a CPU step."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not (cutoff := round(256 * self.p)):
            return x
        noise = torch.empty(-(-x.numel() // 8), dtype=torch.int64).random_(-(1 << 63), None).view(torch.uint8)
        return x * (noise[: x.numel()].view(x.shape) >= cutoff).to(x.dtype).mul_(256 / (256 - cutoff))


class _BatchDataset(Dataset[Any]):
    """The remaining batches of an epoch. Each has its own seed, so results do not depend on the worker."""

    def __init__(
        self, batches: Sequence[Any], prepare: Callable[[Any], Any] | None, seed: int, first_step: int
    ) -> None:
        self.batches, self.prepare, self.seed, self.first_step = batches, prepare, seed, first_step

    def __len__(self) -> int:
        return len(self.batches)

    def __getitem__(self, i: int) -> Any:
        random.seed(f"{self.seed} {self.first_step + i}")
        return self.prepare(self.batches[i]) if self.prepare else self.batches[i]


def prepare_batches(
    batches: Sequence[Any], prepare: Callable[[Any], Any] | None, seed: int = 0, first_step: int = 0
) -> Iterable[Any]:
    """Map prepare over batches, in order. With a GPU it runs in forked workers, so it must not use the GPU."""
    steps = _BatchDataset(batches, prepare, seed, first_step)
    worker_options: dict[str, Any] = (
        {"num_workers": WORKER_COUNT, "multiprocessing_context": "fork"} if prepare and WORKER_COUNT else {}
    )
    if worker_options:
        gc.freeze()  # a forked process must not collect a GPU's tensors
    return DataLoader(steps, None, collate_fn=lambda item: item, generator=torch.Generator(), **worker_options)


def fit(
    model: nn.Module,
    batches: Callable[[int, random.Random], Sequence[Any]],
    loss: Callable[[Any], Tensor],
    schedule: Schedule,
    after_epoch: Callable[[int], float | None] | None = None,
    prepare: Callable[[Any], Any] | None = None,
) -> None:
    """Train on batches(epoch, rng), and leave model on the CPU with its final weights, in eval mode.

    Encoder parameters use schedule.encoder_rate. An existing checkpoint is resumed, or loaded if it is finished.
    """
    model.to(DEVICE)
    for name, module in list(model.named_modules()):
        if type(module) is nn.Dropout and DEVICE.type == "cpu":
            model.set_submodule(name, _ByteDropout(module.p))
    trainable = {name: p for name, p in model.named_parameters() if p.requires_grad}
    groups = [
        {"params": [p for name, p in trainable.items() if bool(ENCODER_NAME.search(name)) == is_encoder], "peak": rate}
        for is_encoder, rate in [(True, schedule.encoder_rate), (False, schedule.head_rate)]
    ]
    optimizer = torch.optim.AdamW([g for g in groups if g["params"]], weight_decay=schedule.weight_decay, fused=True)
    weights = [p.data for p in trainable.values()]
    final_weights = [w.clone() for w in weights]
    settings = schedule.epochs, schedule.encoder_rate, schedule.head_rate, schedule.seed, schedule.fingerprint
    run_signature = [*settings, [tuple(w.shape) for w in weights]]
    epoch = batch_index = steps = 0
    scores: list[float] = []
    if schedule.checkpoint.exists():
        saved = torch.load(schedule.checkpoint, map_location=DEVICE)
        if saved["recipe"] != run_signature:
            raise SystemExit(
                f"{schedule.checkpoint} is from a run with other flags or data; use another --work directory"
            )
        torch._foreach_copy_(final_weights, saved["final"])
        epoch, batch_index, steps, scores = saved["position"]
        if epoch < schedule.epochs:
            torch._foreach_copy_(weights, saved["weights"])
            optimizer.load_state_dict(saved["optimizer"])
            torch.set_rng_state(saved["rng"].cpu())
        print(f"resumed at step {steps}", flush=True)

    def save_checkpoint() -> None:
        state = {"final": final_weights, "recipe": run_signature, "position": (epoch, batch_index, steps, scores)}
        if epoch < schedule.epochs:
            state |= {"weights": weights, "optimizer": optimizer.state_dict(), "rng": torch.get_rng_state()}
        temporary_path = schedule.checkpoint.with_suffix(".part")
        torch.save(state, temporary_path)
        temporary_path.replace(schedule.checkpoint)

    started = saved_at = time.monotonic()
    while epoch < schedule.epochs and steps != schedule.max_steps:
        epoch_batches = batches(epoch, random.Random(f"{schedule.seed} {epoch}"))
        model.train()
        losses = []
        remaining = epoch_batches[batch_index:][: schedule.max_steps and schedule.max_steps - steps]
        for batch in prepare_batches(remaining, prepare, schedule.seed, steps):
            progress = (epoch + (batch_index + 1) / len(epoch_batches)) / schedule.epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * schedule.compute_rate_factor(progress)
            with autocast():
                value = loss(batch)
            value.backward()
            nn.utils.clip_grad_norm_(trainable.values(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            batch_index, steps = batch_index + 1, steps + 1
            if not (schedule.patience and scores):
                torch._foreach_lerp_(final_weights, weights, 1 / max(1, schedule.averaging_fraction * steps))
            losses.append(value.detach())
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save_checkpoint()
                saved_at = time.monotonic()
        mean, seconds = sum(losses) / max(1, len(losses)), time.monotonic() - started
        print(
            f"epoch {epoch + 1} step {batch_index}/{len(epoch_batches)} loss {mean:.4f}, at {seconds:.0f} s", flush=True
        )
        if batch_index == len(epoch_batches):
            epoch, batch_index = epoch + 1, 0
            model.eval()
            with torch.no_grad():
                score = after_epoch(epoch) if after_epoch else None
            if schedule.patience and score is not None:
                scores.append(score)
                since_best = len(scores) - 1 - scores.index(max(scores))
                if since_best == 0:
                    torch._foreach_copy_(final_weights, weights)
                elif since_best >= schedule.patience:
                    epoch = schedule.epochs
    save_checkpoint()
    torch._foreach_copy_(weights, final_weights)
    model.cpu().eval()
