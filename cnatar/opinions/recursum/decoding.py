"""From latent codes to tokens: nucleus sampling, or the beam search of the paper's ablation."""

import torch
from torch import Tensor

from cnatar.opinions.recursum.model import Memory, RecurSum
from cnatar.opinions.recursum.vocabulary import END, MAX_TOKENS

NUCLEUS = 0.4
BEAM = 5
_CONSIDERED = 64
"""A nucleus is cut to this many tokens, which spares sorting the vocabulary."""


def sample(model: RecurSum, codes: Tensor, memory: Memory, seed: int, *, nucleus: float = NUCLEUS) -> list[list[int]]:
    """A sentence for each code (codes, latent)."""
    random = torch.Generator().manual_seed(seed)
    tokens = torch.full((len(codes), MAX_TOKENS + 1), END)
    rows, state = torch.arange(len(codes)), model.decoder.first(codes)
    for time in range(MAX_TOKENS):
        probabilities, state = model.step(tokens[rows, time], codes[rows], state, memory)
        likeliest, choices = probabilities.topk(min(_CONSIDERED, probabilities.shape[1]))
        inside = likeliest.cumsum(1) - likeliest < nucleus * probabilities.sum(1, keepdim=True)
        chosen = choices.gather(1, torch.multinomial(likeliest * inside, 1, generator=random))
        tokens[rows, time + 1] = chosen[:, 0]
        going = chosen[:, 0] != END
        rows, state = rows[going], state[going]
        if not len(rows):
            break
    return _trimmed(tokens)


def search(model: RecurSum, codes: Tensor, memory: Memory) -> list[list[int]]:
    """The likeliest sentence that a beam finds for each code (codes, latent)."""
    count, codes = len(codes), codes.repeat_interleave(BEAM, 0)
    tokens, state = torch.full((len(codes), 1), END), model.decoder.first(codes)
    scores = torch.full((count, BEAM), -torch.inf)
    scores[:, 0] = 0
    for time in range(MAX_TOKENS):
        probabilities, state = model.step(tokens[:, -1], codes, state, memory)
        if time:
            finished = tokens[:, -1] == END
            if finished.all():
                break
            probabilities[finished] = 0
            probabilities[finished, END] = 1
        scores, best = (scores.view(-1, 1) + probabilities.log()).view(count, -1).topk(BEAM)
        origins = (best // probabilities.shape[1] + BEAM * torch.arange(count)[:, None]).flatten()
        tokens, state = torch.cat([tokens[origins], (best % probabilities.shape[1]).view(-1, 1)], 1), state[origins]
    return _trimmed(tokens[::BEAM])


def _trimmed(tokens: Tensor) -> list[list[int]]:
    return [row[: row.index(END)] if END in row else row for row in tokens[:, 1:].tolist()]
