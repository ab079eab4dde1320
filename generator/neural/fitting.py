"""Gradient descent, with a checkpoint after each epoch."""

import copy
import hashlib
import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from generator.errors import InputError
from generator.folders import replacing
from generator.neural.batches import PADDING, Batch
from generator.neural.network import Network
from generator.orders import Recipe
from generator.progress import Epoch, Stage, Step, Watcher

_LEARNING_RATE = 2e-3
_PATIENCE = 4
# Few CPUs have bfloat16, and the others emulate it slowly.
MIXED_PRECISION = {"cuda"}


class Fitting:
    """All that changes from one epoch to the next, so that a run can be put down and taken up."""

    def __init__(self, network: Network, training: Batch, validation: Batch, recipe: Recipe) -> None:
        self._network, self._training, self._validation, self._recipe = network, training, validation, recipe
        self._size = recipe.batch_size or _batch_size(len(training.tokens))
        self._optimiser = torch.optim.AdamW(network.parameters(), lr=_LEARNING_RATE, fused=True)
        self._slower = torch.optim.lr_scheduler.ReduceLROnPlateau(self._optimiser, factor=0.5, patience=1)
        # The weights averaged over about an epoch choose among close wordings more steadily than the last ones do.
        decay = max(0, 1 - self._size / len(training.tokens))
        self._averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay))  # type: ignore[no-untyped-call]
        self._best_weights = copy.deepcopy(network.state_dict())
        self.epochs: list[Epoch] = []

    @property
    def best(self) -> Epoch:
        return min(self.epochs, key=lambda each: each.validation_loss)

    def run(self, checkpoint: Path | None, watcher: Watcher) -> None:
        """Leaves the network at its best epoch."""
        fingerprint = self._fingerprint()
        if checkpoint and self._resume(checkpoint, fingerprint):
            watcher(f"Resuming after epoch {len(self.epochs)}.")
            for epoch in self.epochs:
                watcher(epoch)
        elif checkpoint and checkpoint.exists():
            watcher("The checkpoint is of other examples or settings, so training starts afresh.")
        while not self.epochs or len(self.epochs) < min(self._recipe.epochs, self.best.number + _PATIENCE):
            if not math.isfinite(loss := self.descend(watcher)):
                raise InputError("Training diverged: its loss is not a number. Try another --seed or --batch-size.")
            self.epochs.append(Epoch(len(self.epochs) + 1, loss, loss_on(self._averaged.module, self._validation)))
            self._slower.step(math.exp(self.epochs[-1].validation_loss))
            if self.best is self.epochs[-1]:
                self._best_weights = copy.deepcopy(self._averaged.module.state_dict())
            if checkpoint:
                self._save(checkpoint, fingerprint)
            watcher(self.epochs[-1])
        self._network.load_state_dict(self._best_weights)

    def descend(self, watcher: Watcher) -> float:
        """Nothing in the loop reads from the device, so a GPU's queue never runs dry for it."""
        network = self._network.train()
        # Batch normalisation needs sentences of all kinds in a batch, and at least two.
        is_normalised = network.system.concatenates
        batches = _by_length(self._training, self._size, 20 if is_normalised else 6)
        if is_normalised:
            batches = [(rows, steps, count) for rows, steps, count in batches if len(rows) > 1]
        total = torch.zeros((), device=self._training.tokens.device)
        for done, index in enumerate(torch.randperm(len(batches)).tolist()):
            watcher(Step(Stage.TRAINING, done, len(batches)))
            self._optimiser.zero_grad()
            rows, steps, count = batches[index]
            with torch.autocast(total.device.type, torch.bfloat16, enabled=total.device.type in MIXED_PRECISION):
                loss = network(self._training.take(rows, steps), count)
            (loss / len(rows)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            self._optimiser.step()
            self._averaged.update_parameters(network)
            total += loss.detach()
        return float(total) / _token_count(self._training)

    def _fingerprint(self) -> str:
        """A checkpoint of other examples or settings is of no use. One of a shorter run is."""
        digest = hashlib.sha256(msgspec.json.encode(msgspec.structs.replace(self._recipe, epochs=1, device="")))
        for tensor in (self._training.tokens, self._training.pointers, *self._training.triples):
            digest.update(tensor.cpu().numpy().data)
        return digest.hexdigest()

    def _save(self, path: Path, fingerprint: str) -> None:
        groups = {
            "network": self._network.state_dict(),
            "averaged": self._averaged.state_dict(),
            "best": self._best_weights,
            "random": {"cpu": torch.get_rng_state()},
        } | {f"optimiser{index}": state for index, state in self._optimiser.state_dict()["state"].items()}
        tensors = {f"{group}/{name}": each.cpu().clone() for group, own in groups.items() for name, each in own.items()}
        metadata = {"fingerprint": fingerprint, "epochs": msgspec.json.encode(self.epochs).decode()}
        with replacing(path) as new:
            new.write_bytes(safetensors.torch.save(tensors, metadata))

    def _resume(self, path: Path, fingerprint: str) -> bool:
        groups: dict[str, dict[str, Tensor]] = {}
        with suppress(OSError, SafetensorError), safe_open(path, "pt") as file:
            if (metadata := file.metadata() or {}).get("fingerprint") == fingerprint:
                for key in file.keys():  # noqa: SIM118
                    group, name = key.split("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        if not groups or len(epochs := msgspec.json.decode(metadata["epochs"], type=list[Epoch])) > self._recipe.epochs:
            return False
        self.epochs = epochs
        self._network.load_state_dict(groups.pop("network"))
        self._averaged.load_state_dict(groups.pop("averaged"))
        self._best_weights = groups.pop("best")
        torch.set_rng_state(groups.pop("random")["cpu"])
        moments: dict[int, Any] = {int(name.removeprefix("optimiser")): state for name, state in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        # The learning rate follows from the losses so far.
        for epoch in self.epochs:
            self._slower.step(math.exp(epoch.validation_loss))
        return True


def _batch_size(examples: int) -> int:
    """64, unless an epoch would then be under 32 updates, or over a thousand that each leave a GPU idle."""
    return max(2, min(64, examples // 32), min(1024, examples // 1000))


def _by_length(examples: Batch, size: int, jitter: int = 6) -> list[tuple[Tensor, int, int]]:
    """The rows, steps and tokens of each batch: sentences of about the same length, so that little is padding."""
    lengths = (examples.tokens != PADDING).sum(1).cpu()
    order = (lengths + jitter * torch.rand(len(lengths))).argsort()
    groups = zip(torch.split(order.to(examples.tokens.device), size), torch.split(lengths[order], size), strict=True)
    return [(rows, int(own.max()), int((own - 1).sum())) for rows, own in groups]


def _token_count(examples: Batch) -> int:
    return int((examples.tokens[:, 1:] != PADDING).sum())


@torch.no_grad()
def loss_on(network: torch.nn.Module, examples: Batch) -> float:
    network.eval()
    total = sum(float(network(examples.take(rows, steps), count)) for rows, steps, count in _by_length(examples, 256))
    return total / _token_count(examples)
