"""Training. A step's randomness depends only on the seed and its number, so a resumed run equals an unbroken one."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from cnatar.errors import SetupError, UsageError
from cnatar.opinions.recursum import vocabulary
from cnatar.opinions.recursum.hardware import placement
from cnatar.opinions.recursum.model import RecurSum
from cnatar.opinions.recursum.model_file import ModelFile
from cnatar.opinions.recursum.settings import Architecture, Schedule
from cnatar.opinions.selection.consensus import background
from cnatar.opinions.training.instances import Corpus
from cnatar.opinions.training.losses import losses
from cnatar.settings import Runtime

WARM_UP = 50
COOL_DOWN = 0.3
"""The share of the steps, at the end, over which the learning rate falls to zero."""


class Trainer:
    """Trains into `output`, and keeps its state in `output`.resume; if that is there, it goes on from it."""

    def __init__(
        self,
        items: Sequence[Sequence[str]],
        output: Path,
        shape: Architecture,
        schedule: Schedule,
        runtime: Runtime,
        *,
        resume: bool = True,
    ) -> None:
        self.output, self.state = output, state_path(output)
        self.schedule = schedule
        device, self.bfloat16 = placement(runtime)
        corpus = Corpus(items)
        self._recipe = {
            "input_reviews": corpus.digest,
            **asdict(shape),
            "branches": list(shape.branches),
            **asdict(schedule),
        }
        start = self._resume() if resume and self.state.exists() else self._begin(corpus, shape)
        self.step: int = start.training["step"]
        self.model, self.tokenizer = start.model.to(device), start.tokenizer
        self.instances = corpus.encode(self.tokenizer)
        self._common = background(corpus.sentences())

        weights = dict(self.model.named_parameters())
        self._groups = [
            [weights[name] for name in weights if name.startswith("topics.") == own] for own in (False, True)
        ]
        self.optimizer = torch.optim.Adam(weights.values(), betas=(0.9, 0.98), fused=True)
        for key, moment in start.optimizer.items():
            name, kind = key.split("/")
            self.optimizer.state[weights[name]][kind] = moment.to(device)

    def _begin(self, corpus: Corpus, shape: Architecture) -> ModelFile:
        tokenizer = vocabulary.learn(corpus.sentences(), shape.vocabulary)
        torch.manual_seed(self.schedule.seed)
        return ModelFile(
            RecurSum(replace(shape, vocabulary=tokenizer.get_vocab_size())), tokenizer, {}, {"step": 0}, {}
        )

    def _resume(self) -> ModelFile:
        saved = ModelFile.read(self.state)
        for name, value in self._recipe.items():
            if name != "steps" and saved.training.get(name, value) != value:
                raise UsageError(
                    f"{self.state} is from a run that differs in its {name.replace('_', ' ')}; "
                    "repeat that run's command, or start again with --force"
                )
        if saved.training["step"] > self.schedule.steps:
            raise UsageError(f"{self.state} is already at step {saved.training['step']}; ask for more --steps")
        return saved

    def run(self, save_every: int = 200) -> Iterator[dict[str, float]]:
        """Train to the schedule's end, yielding each step's losses."""
        while self.step < self.schedule.steps:
            figures = self._advance()
            if self.step % save_every == 0 and self.step < self.schedule.steps:
                self._save()
            yield figures
        self._save()

    def _advance(self) -> dict[str, float]:
        schedule, step = self.schedule, self.step + 1
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(int(random.integers(2**62)))
        loss = losses(self.model, self.instances.draw(schedule.batch, random), schedule, step, bfloat16=self.bfloat16)
        self.optimizer.zero_grad()
        (loss.autoencoder + loss.topics).backward()
        for group in self._groups:
            if not torch.nn.utils.clip_grad_norm_(group, 5.0).isfinite():
                raise SetupError(f"training diverged at step {step}; start again with a lower --learning-rate")
        rate = min(1, step / WARM_UP, (schedule.steps - self.step) / (COOL_DOWN * schedule.steps))
        self.optimizer.param_groups[0]["lr"] = schedule.learning_rate * rate
        self.optimizer.step()
        self.step = step
        return loss.figures

    def _save(self) -> None:
        moments = {
            f"{name}/{kind}": moment
            for name, weight in self.model.named_parameters()
            for kind, moment in self.optimizer.state[weight].items()
        }
        model_file = ModelFile(self.model, self.tokenizer, self._common, {"step": self.step, **self._recipe}, moments)
        model_file.write(self.state)
        replace(model_file, optimizer={}).write(self.output)


def state_path(output: Path) -> Path:
    return output.with_name(output.name + ".resume")
