"""One training step's losses. The autoencoder and the topic network have their own, and share the discriminator."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from cnatar.opinions.recursum.gaussians import Diagonal, divergence, recursive_priors, topic_posteriors
from cnatar.opinions.recursum.model import Memory, RecurSum, Sentences
from cnatar.opinions.recursum.settings import Schedule
from cnatar.opinions.recursum.vocabulary import END

Instance = Sequence[Sequence[int]]
"""The sentences of a few reviews of one item."""

SAMPLE_TOKENS = 14
"""The length at which the discriminator stops reading a decoded sentence."""
PULL = 0.05
"""The share of the discriminator's gradient that reaches the autoencoder. The whole is four times its own."""


class Losses(NamedTuple):
    autoencoder: Tensor
    topics: Tensor
    figures: dict[str, float]


def losses(model: RecurSum, batch: Sequence[Instance], schedule: Schedule, step: int, *, bfloat16: bool) -> Losses:
    """The negated bound of equation 11 and the discriminator of equation 15, in nats a sentence."""
    device = model.words.device
    sentences = Sentences.of([sentence for instance in batch for sentence in instance], device)
    sizes = [len(instance) for instance in batch]
    spans = [int(lengths.sum()) for lengths in sentences.lengths.split(sizes)]
    progress = step / schedule.annealing
    weight = schedule.kl_weight * min(1.0, progress)

    with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
        words = model.embed(sentences.tokens)
        states, embeddings = model.encoder(functional.dropout(words, schedule.dropout), sentences.lengths)
        posterior = model.encoder.posterior(embeddings)
        codes = posterior.mean + posterior.variance.sqrt() * torch.randn_like(posterior.mean)
        memories = [Memory(*pair) for pair in zip(sentences.tokens.split(spans), states.split(spans), strict=True)]
        reconstruction = _reconstruction(model, sentences, words, codes, memories, schedule) / sum(sizes)
        bag = functional.linear(model.bag(codes), model.words).float().log_softmax(1)
        bag_of_words = -bag[sentences.owners, sentences.tokens].sum() / sum(sizes)

    path, level = model.topics(embeddings.detach())
    log_topics = path + level
    instances = zip(posterior.mean.split(sizes), posterior.variance.split(sizes), log_topics.split(sizes), strict=True)
    code_kl = torch.cat([_code_kl(model, Diagonal(m, v), topics.detach()) for m, v, topics in instances]).mean()
    topic_kl = (log_topics.exp() * (log_topics - model.tree.prior().to(device).log())).sum(1).mean()
    means = posterior.mean.detach()
    cohesion = _cohesion(means, path + level.detach()) / model.shape.variance_floor
    figures = {"reconstruction": reconstruction, "code KL": code_kl, "topic KL": topic_kl}
    topics = weight * topic_kl + schedule.cohesion * cohesion

    every = schedule.discriminate_every
    parts = enumerate(zip(means.split(sizes), log_topics.split(sizes), memories, strict=True), step * len(batch))
    if due := [part for number, part in parts if every and number % every == 0]:
        scored = [_discriminator(model, *part, max(0.5, 1 - progress), bfloat16) for part in due]
        figures["discriminator"] = torch.stack(scored).mean()
        topics = topics + figures["discriminator"]

    autoencoder = reconstruction + schedule.bag_of_words * bag_of_words + weight * code_kl
    return Losses(autoencoder, topics, {name: value.item() for name, value in figures.items()})


def _reconstruction(
    model: RecurSum, sentences: Sentences, words: Tensor, codes: Tensor, memories: list[Memory], schedule: Schedule
) -> Tensor:
    """The tokens' negative log likelihood, summed."""
    decoder, owners = model.decoder, sentences.owners
    previous = words.roll(1, 0)  # Every sentence ends in END, which so opens the next.
    previous = previous * (torch.rand(len(previous), 1, device=words.device) >= schedule.word_dropout)
    inputs = torch.cat([previous, codes.index_select(0, owners)], 1)
    states = decoder.gru(inputs, sentences.lengths, decoder.first(codes))
    spans = [len(memory.tokens) for memory in memories]
    total = codes.new_zeros(())
    for rows, owner, memory in zip(states.split(spans), owners.split(spans), memories, strict=True):
        joined, weights = decoder.attend(rows, memory, None if decoder.gate is None else owner[:, None] == owner)
        surprise = functional.cross_entropy(model.logits(joined), memory.tokens, reduction="none")
        if decoder.gate is not None and weights is not None:
            gate = decoder.gate(joined).float()[:, 0]
            copied = (weights * (memory.tokens[:, None] == memory.tokens)).sum(1).float().clamp(min=1e-12).log()
            surprise = -torch.logaddexp(functional.logsigmoid(gate) + copied, functional.logsigmoid(-gate) - surprise)
        total = total + surprise.sum()
    return total


def _code_kl(model: RecurSum, sentences: Diagonal, log_topics: Tensor) -> Tensor:
    """Equation 11's last term. -> (sentences,)"""
    priors = recursive_priors(topic_posteriors(sentences, log_topics), model.tree.parents)
    return (log_topics.exp() * divergence(sentences, priors)).sum(1)


def _cohesion(means: Tensor, log_topics: Tensor) -> Tensor:
    """Half the expected squared distance from a sentence's code to its topic's centre."""
    centres = log_topics.detach().softmax(0).T @ means
    return (log_topics.exp() * torch.cdist(means, centres).square()).sum(1).mean() / 2


def _discriminator(
    model: RecurSum, means: Tensor, log_topics: Tensor, memory: Memory, temperature: float, bfloat16: bool
) -> Tensor:
    """Decode each topic, and as many review sentences; the topic model must tell where each sample came from."""
    count = len(model.tree)
    codes = torch.cat([log_topics.detach().softmax(0).T @ means, means[:count]])
    wanted = torch.cat([torch.eye(count, device=means.device), log_topics[:count].detach().exp()])
    with torch.autocast(means.device.type, torch.bfloat16, enabled=bfloat16):
        embeddings = _gumbel_sample(model, codes, Memory(memory.tokens, memory.states.detach()), temperature)
    return -(wanted * model.log_topics(embeddings.detach().lerp(embeddings, PULL))).sum(1).mean()


def _gumbel_sample(model: RecurSum, codes: Tensor, memory: Memory, temperature: float) -> Tensor:
    """Decode with the Gumbel-softmax trick, and encode the soft tokens again. -> (codes, 2 encoder)

    No gradient passes from a token to the one before it: compounded over a sentence, it drowns every other loss.
    """
    state = model.decoder.first(codes)
    previous = torch.full((len(codes),), END, device=codes.device)
    words, ended = [], []
    for _ in range(SAMPLE_TOKENS):
        probabilities, state = model.step(previous.detach(), codes, state, memory)
        noise = -torch.rand_like(probabilities).clamp(min=1e-20).log()
        previous = ((probabilities / noise + 1e-20).log() / temperature).softmax(1)
        words.append(model.embed(previous))
        ended.append(previous.argmax(1) == END)
    ends = torch.stack(ended, 1)
    kept = ends.cumsum(1) - ends.long() == 0
    return model.encoder(torch.stack(words, 1)[kept], kept.sum(1))[1]
