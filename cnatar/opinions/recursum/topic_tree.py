"""The tree-structured topic model: doubly recurrent networks and stick breaking (the paper's appendix A.1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid


class TopicTree:
    """Topics numbered depth first, so that sorting by number gives a summary's order. The root is topic 0."""

    def __init__(self, branches: Sequence[int]) -> None:
        self.branches = tuple(branches)
        self.paths: list[tuple[int, ...]] = []
        self._grow(())
        number = {path: topic for topic, path in enumerate(self.paths)}
        self.levels = [len(path) for path in self.paths]
        self.parents = [number[path[:-1]] if path else -1 for path in self.paths]
        self.elders = [number.get((*path[:-1], path[-1] - 1), -1) if path else -1 for path in self.paths]
        """Each topic's previous sibling, or -1."""

    def __len__(self) -> int:
        return len(self.paths)

    def _grow(self, path: tuple[int, ...]) -> None:
        self.paths.append(path)
        if len(path) < len(self.branches):
            for child in range(self.branches[len(path)]):
                self._grow((*path, child))

    def label(self, topic: int) -> str:
        """The topic's place in the tree, such as 1.2.4."""
        return ".".join(str(step + 1) for step in (0, *self.paths[topic]))

    def prior(self) -> Tensor:
        """An equal share for each level, uniform within it. -> (topics,)"""
        return torch.tensor([1 / (len(self.branches) + 1) / self.levels.count(level) for level in self.levels])


class DoublyRecurrent(nn.Module):
    """Equation 23: a state for each topic, from its parent's and its previous sibling's."""

    def __init__(self, tree: TopicTree, width: int) -> None:
        super().__init__()
        self.tree = tree
        self.start = nn.Parameter(torch.randn(2, width))
        self.ancestral = nn.Linear(width, width)
        self.fraternal = nn.Linear(width, width, bias=False)
        for layer in (self.ancestral, self.fraternal):
            nn.init.orthogonal_(layer.weight)

    def forward(self) -> Tensor:
        """-> (topics, width)"""
        states: list[Tensor] = []
        for parent, elder in zip(self.tree.parents, self.tree.elders, strict=True):
            above = states[parent] if parent >= 0 else self.start[0]
            beside = states[elder] if elder >= 0 else self.start[1]
            states.append(torch.tanh(self.ancestral(above) + self.fraternal(beside)))
        return torch.stack(states)


class TopicModel(nn.Module):
    """A sentence's distribution over the tree: the product of a path's probability and a level's."""

    def __init__(self, tree: TopicTree, inputs: int, width: int = 64) -> None:
        super().__init__()
        self.tree = tree
        self.project = nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, width))
        self.paths = DoublyRecurrent(tree, width)
        self.levels = DoublyRecurrent(tree, width)

    def forward(self, sentences: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 20, 21 and 24, in logarithms. (sentences, inputs) -> path and level, each (sentences, topics)"""
        tree = self.tree
        features = self.project(sentences)
        features = features * features.shape[1] ** -0.5
        # The last sibling, and a leaf, take the rest of their stick. The offsets start every break at an even share.
        younger = [tree.branches[len(path) - 1] - 1 - path[-1] if path else 0 for path in tree.paths]
        deeper = [len(tree.branches) - level for level in tree.levels]
        take, leave = _breaks(features @ self.paths().T, younger)
        stay, descend = _breaks(features @ self.levels().T, deeper)

        steps: list[Tensor] = []  # What is left of the parent's stick when each topic's turn comes.
        path: list[Tensor] = []
        above: list[Tensor] = []
        whole = features.new_zeros(len(features))
        for topic, (parent, elder) in enumerate(zip(tree.parents, tree.elders, strict=True)):
            steps.append(steps[elder] + leave[elder] if elder >= 0 else path[parent] if parent >= 0 else whole)
            path.append(steps[topic] + take[topic])
            above.append(above[parent] + descend[parent] if parent >= 0 else whole)
        return torch.stack(path, 1), torch.stack(above, 1) + torch.stack(stay, 1)


def _breaks(logits: Tensor, remaining: list[int]) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...]]:
    """Log shares of a stick that each topic takes and leaves, given how many claimants follow it."""
    followers = logits.new_tensor(remaining)
    logits = logits - followers.clamp(min=1).log()
    return (logsigmoid(logits) * (followers > 0)).unbind(1), logsigmoid(-logits).unbind(1)
