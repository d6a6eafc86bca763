"""RecurSum's network (Isonuma, Mori, Bollegala and Sakata 2021): an encoder, a topic tree and an attention decoder."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cnatar.opinions.recursum.gaussians import Diagonal
from cnatar.opinions.recursum.recurrent import GRU
from cnatar.opinions.recursum.settings import Architecture
from cnatar.opinions.recursum.topic_tree import TopicModel, TopicTree
from cnatar.opinions.recursum.vocabulary import END


class Sentences(NamedTuple):
    """Sentences laid end to end, each closed by `END`."""

    tokens: Tensor  # (tokens,)
    lengths: Tensor  # (sentences,)

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], device: torch.device) -> "Sentences":
        tokens = [token for sentence in sentences for token in (*sentence, END)]
        lengths = [len(sentence) + 1 for sentence in sentences]
        return cls(torch.tensor(tokens, device=device), torch.tensor(lengths, device=device))

    @property
    def owners(self) -> Tensor:
        """Each token's sentence. -> (tokens,)"""
        return torch.repeat_interleave(self.lengths)


class Memory(NamedTuple):
    """What the decoder attends to: the tokens of one item's reviews."""

    tokens: Tensor  # (tokens,)
    states: Tensor  # (tokens, 2 encoder)


class Encoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.forwards = GRU(shape.embedding, shape.encoder)
        self.backwards = GRU(shape.embedding, shape.encoder)
        self.moments = nn.Linear(2 * shape.encoder, 2 * shape.latent)
        self.variance_floor = shape.variance_floor

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """(tokens, embedding) -> states (tokens, 2 encoder), sentence embeddings (sentences, 2 encoder) in float32"""
        states = torch.cat([self.forwards(words, lengths), self.backwards(words, lengths, reverse=True)], 1)
        totals = torch.zeros(len(lengths), states.shape[1], device=states.device)
        totals = totals.index_add(0, torch.repeat_interleave(lengths), states.float())
        return states, totals / lengths[:, None].sqrt()

    def posterior(self, embeddings: Tensor) -> Diagonal:
        mean, log_variance = self.moments(embeddings).float().chunk(2, 1)
        return Diagonal(mean, log_variance.exp().clamp(min=self.variance_floor))


class Decoder(nn.Module):
    """A GRU that is given the latent code at every step, then Luong's general attention (equations 16 to 18)."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        context = 2 * shape.encoder if shape.attention else 0
        self.first = nn.Sequential(nn.Linear(shape.latent, shape.decoder), nn.ReLU())
        self.gru = GRU(shape.embedding + shape.latent, shape.decoder)
        self.query = nn.Linear(shape.decoder, context, bias=False) if context else None
        self.combine = nn.Linear(shape.decoder + context, shape.embedding)
        self.gate = nn.Linear(shape.decoder + context, 1) if context and shape.pointer else None
        self.bias = nn.Parameter(torch.zeros(shape.vocabulary))

    def attend(self, states: Tensor, memory: Memory, hidden: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """(rows, decoder), hidden (rows, tokens) -> each state joined to its context, and weights (rows, tokens)"""
        if self.query is None:
            return states, None
        scores = (self.query(states) * memory.states.shape[1] ** -0.25) @ memory.states.T
        weights = (scores if hidden is None else scores.masked_fill(hidden, -1e4)).softmax(1)
        return torch.cat([states, weights @ memory.states], 1), weights


class RecurSum(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.shape = shape
        self.tree = TopicTree(shape.branches)
        self.words = nn.Parameter(torch.randn(shape.vocabulary, shape.embedding) * shape.embedding**-0.5)
        """Shared by the encoder, the decoder's input and its output."""
        self.encoder = Encoder(shape)
        self.decoder = Decoder(shape)
        self.topics = TopicModel(self.tree, 2 * shape.encoder)
        self.bag = nn.Linear(shape.latent, shape.embedding)

    def embed(self, tokens: Tensor) -> Tensor:
        """Token numbers (rows,), or distributions over them (rows, vocabulary) -> (rows, embedding)"""
        words = tokens @ self.words if tokens.is_floating_point() else functional.embedding(tokens, self.words)
        return words * self.shape.embedding**0.5 / 2

    def log_topics(self, embeddings: Tensor) -> Tensor:
        """Equation 22. (sentences, 2 encoder) -> (sentences, topics)"""
        path, level = self.topics(embeddings)
        return path + level

    def logits(self, joined: Tensor) -> Tensor:
        """Decoder states with their contexts -> (rows, vocabulary)"""
        return functional.linear(self.decoder.combine(joined), self.words, self.decoder.bias)

    def step(self, previous: Tensor, codes: Tensor, state: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """Decode one token of each row. -> probabilities (rows, vocabulary), the next state"""
        decoder = self.decoder
        state = decoder.gru.step(decoder.gru.input(torch.cat([self.embed(previous), codes], 1)), state)
        joined, weights = decoder.attend(state, memory)
        probabilities = self.logits(joined).float().softmax(1)
        if decoder.gate is not None and weights is not None:
            copying = decoder.gate(joined).float().sigmoid()
            sources = memory.tokens.expand(len(state), -1)
            probabilities = (probabilities * (1 - copying)).scatter_add(1, sources, weights * copying)
        return probabilities, state
