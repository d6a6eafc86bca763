"""The recursive Gaussian mixture: sentences have diagonal covariances, topics have full ones."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class Diagonal(NamedTuple):
    mean: Tensor  # (sentences, latent)
    variance: Tensor  # (sentences, latent)


class Full(NamedTuple):
    mean: Tensor  # (topics, latent)
    covariance: Tensor  # (topics, latent, latent)


def topic_posteriors(sentences: Diagonal, log_topics: Tensor) -> Full:
    """Equations 13 and 14: each topic's moments, given log topic probabilities (sentences, topics)."""
    weights = log_topics.softmax(0).T
    mean = weights @ sentences.mean
    offsets = sentences.mean - mean[:, None]
    spread = (weights[..., None] * offsets).mT @ offsets
    return Full(mean, spread + torch.diag_embed(weights @ sentences.variance))


def recursive_priors(posteriors: Full, parents: Sequence[int]) -> Full:
    """Equations 8 and 9: a topic's prior is its parent's posterior; the root's (parent -1) is the standard normal."""
    mean, covariance = posteriors
    identity = torch.eye(mean.shape[1], dtype=mean.dtype, device=mean.device)
    index = list(parents)
    return Full(torch.cat([mean, torch.zeros_like(mean[:1])])[index], torch.cat([covariance, identity[None]])[index])


def divergence(sentences: Diagonal, topics: Full) -> Tensor:
    """KL(sentence || topic) for every pair. -> (sentences, topics)"""
    precision = torch.linalg.inv(topics.covariance)
    offsets = sentences.mean - topics.mean[:, None]
    distance = ((offsets @ precision) * offsets).sum(2).T
    trace = sentences.variance @ precision.diagonal(dim1=1, dim2=2).T
    log_ratio = topics.covariance.logdet() - sentences.variance.log().sum(1, keepdim=True)
    return (log_ratio + trace + distance - sentences.mean.shape[1]) / 2
