"""A GRU over sentences laid end to end. On a CPU, `nn.GRU`'s backward pass over packed input is quadratic in length."""

import torch
from torch import Tensor, nn


class GRU(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.input = nn.Linear(inputs, 3 * width)
        self.hidden = nn.Linear(width, 3 * width)
        self.width = width

    def step(self, gates: Tensor, state: Tensor) -> Tensor:
        """One token, given `self.input` of it. (rows, 3 width), (rows, width) -> (rows, width)"""
        sizes = [2 * self.width, self.width]
        (switches, news), (old_switches, olds) = gates.split(sizes, 1), self.hidden(state).split(sizes, 1)
        reset, keep = torch.sigmoid(switches + old_switches).chunk(2, 1)
        return torch.lerp(torch.tanh(torch.addcmul(news, reset, olds)), state.to(keep.dtype), keep)

    def forward(self, inputs: Tensor, lengths: Tensor, first: Tensor | None = None, *, reverse: bool = False) -> Tensor:
        """(tokens, inputs), lengths (sentences,), first states (sentences, width) -> (tokens, width)"""
        longest_first = lengths.argsort(descending=True, stable=True)
        length, start = lengths[longest_first], (lengths.cumsum(0) - lengths)[longest_first]
        time = torch.arange(int(length[0]), device=lengths.device)[:, None]
        running = time < length
        order = (start + (length - 1 - time if reverse else time))[running]

        state = inputs.new_zeros(len(lengths), self.width) if first is None else first[longest_first]
        states = []
        for gates in self.input(inputs.index_select(0, order)).split(running.sum(1).tolist()):
            state = self.step(gates, state[: len(gates)])
            states.append(state)
        return torch.cat(states).index_select(0, order.argsort())
