import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.distributions import Categorical, MultivariateNormal, kl_divergence

from cnatar.opinions.recursum import decoding, vocabulary
from cnatar.opinions.recursum.gaussians import Diagonal, divergence, recursive_priors, topic_posteriors
from cnatar.opinions.recursum.model import Memory, RecurSum
from cnatar.opinions.recursum.model_file import ModelFile
from cnatar.opinions.recursum.recurrent import GRU
from cnatar.opinions.recursum.settings import Architecture, Schedule
from cnatar.opinions.recursum.topic_tree import TopicModel, TopicTree
from cnatar.opinions.summarizer import SHIPPED
from cnatar.opinions.training.losses import losses

seeds = st.integers(0, 2**31)
SMALL = {"vocabulary": 30, "embedding": 8, "encoder": 6, "decoder": 10, "latent": 4, "branches": (2, 2)}


def mixture(seed, sentences=9, topics=7, latent=3):
    torch.manual_seed(seed)
    codes = Diagonal(2 * torch.randn(sentences, latent).double(), 0.2 + torch.rand(sentences, latent).double())
    return codes, (2 * torch.randn(sentences, topics).double()).log_softmax(1)


def test_topics_are_numbered_depth_first():
    tree = TopicTree((2, 2))
    assert [tree.label(topic) for topic in range(7)] == ["1", "1.1", "1.1.1", "1.1.2", "1.2", "1.2.1", "1.2.2"]
    assert tree.parents == [-1, 0, 1, 1, 0, 4, 4]
    assert len(TopicTree(Architecture().branches)) == 21


@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), seeds)
def test_topic_probabilities_sum_to_one(branches, seed):
    torch.manual_seed(seed)
    tree = TopicTree(branches)
    path, level = TopicModel(tree, 12)(10 * torch.randn(5, 12))
    assert torch.allclose((path + level).exp().sum(1), torch.ones(5), atol=1e-5)
    for depth in range(len(branches) + 1):
        assert torch.allclose(path.exp()[:, torch.tensor(tree.levels) == depth].sum(1), torch.ones(5), atol=1e-5)
    assert tree.prior().sum() == pytest.approx(1)


@given(seeds)
def test_divergence_matches_torch(seed):
    codes, log_topics = mixture(seed)
    topics = topic_posteriors(codes, log_topics)
    sentences = MultivariateNormal(codes.mean[:, None], torch.diag_embed(codes.variance)[:, None])
    assert torch.allclose(divergence(codes, topics), kl_divergence(sentences, MultivariateNormal(*topics)))


def test_topic_posteriors_match_monte_carlo():
    codes, log_topics = mixture(0, topics=3)
    draws = 40_000
    samples = codes.mean + codes.variance.sqrt() * torch.randn(draws, *codes.mean.shape)
    drawn = Categorical(logits=log_topics).sample((draws,))
    for topic, (mean, covariance) in enumerate(zip(*topic_posteriors(codes, log_topics), strict=True)):
        assert torch.allclose(samples[drawn == topic].mean(0), mean, atol=0.03)
        assert torch.allclose(samples[drawn == topic].T.cov(), covariance, atol=0.1)


def test_a_topics_prior_is_its_parents_posterior():
    posteriors = topic_posteriors(*mixture(0))
    priors = recursive_priors(posteriors, TopicTree((2, 2)).parents)
    assert not priors.mean[0].any() and torch.equal(priors.covariance[0], torch.eye(3).double())
    assert torch.equal(priors.mean[5], posteriors.mean[4])
    assert torch.equal(priors.covariance[4], posteriors.covariance[0])


@given(seeds)
def test_inequality_19_holds_with_the_gap_of_equation_28(seed):
    codes, log_topics = mixture(seed)
    posteriors, shares = topic_posteriors(codes, log_topics), log_topics.exp()
    priors = recursive_priors(posteriors, TopicTree((2, 2)).parents)
    bound = (shares * divergence(codes, priors)).sum(0)
    between = shares.sum(0) * kl_divergence(MultivariateNormal(*posteriors), MultivariateNormal(*priors))
    gap = (shares * (posteriors.covariance.logdet() - codes.variance.log().sum(1, keepdim=True))).sum(0) / 2
    assert (bound >= between).all()
    assert torch.allclose(bound - between, gap)


def test_variances_keep_their_floor():
    torch.manual_seed(0)
    variance = RecurSum(Architecture(**SMALL, variance_floor=1.5)).encoder.posterior(9 * torch.randn(50, 12)).variance
    assert variance.min() == 1.5 < variance.max()


@given(st.lists(st.integers(1, 6), min_size=1, max_size=5), st.booleans())
def test_gru_matches_torch(lengths, reverse):
    torch.manual_seed(0)
    ours, theirs = GRU(3, 4), torch.nn.GRU(3, 4)
    names = {"ih": ours.input, "hh": ours.hidden}
    theirs.load_state_dict({f"{kind}_{n}_l0": getattr(names[n], kind) for n in names for kind in ("weight", "bias")})
    inputs = torch.randn(sum(lengths), 3)
    wanted = [theirs(part.flip(0))[0].flip(0) if reverse else theirs(part)[0] for part in inputs.split(lengths)]
    assert torch.allclose(ours(inputs, torch.tensor(lengths), reverse=reverse), torch.cat(wanted), atol=1e-6)


@pytest.mark.parametrize("changes", [{}, {"pointer": False}, {"attention": False}])
def test_a_step_gives_a_distribution_that_reads_the_reviews_only_with_attention(changes):
    torch.manual_seed(0)
    model, codes = RecurSum(Architecture(**SMALL, **changes)), torch.randn(3, 4)
    memories = [Memory(torch.randint(30, (8,)), torch.randn(8, 12)) for _ in range(2)]
    first, second = (model.step(torch.tensor([0, 1, 2]), codes, model.decoder.first(codes), m)[0] for m in memories)
    assert torch.allclose(first.sum(1), torch.ones(3))
    assert torch.equal(first, second) == ("attention" in changes)


def test_the_kl_terms_are_annealed_and_the_discriminator_is_optional():
    model, batch = RecurSum(Architecture(**SMALL)), [[[1, 2, 3], [4, 5, 6, 7], [8, 9, 3]]]

    def at(step, every):
        torch.manual_seed(0)
        schedule = Schedule(annealing=100, kl_weight=1, discriminate_every=every, bag_of_words=0, cohesion=0)
        return losses(model, batch, schedule, step, bfloat16=False)

    for step, weight in [(25, 0.25), (100, 1), (900, 1)]:
        loss = at(step, 0)
        assert loss.autoencoder.item() == pytest.approx(
            loss.figures["reconstruction"] + weight * loss.figures["code KL"]
        )
        assert loss.topics.item() == pytest.approx(weight * loss.figures["topic KL"])
    loss = at(100, 1)
    assert loss.topics.item() == pytest.approx(loss.figures["topic KL"] + loss.figures["discriminator"])


class Chain:
    """A decoder whose next token depends only on the last. Greedy decoding gives 1 3; the likeliest sentence is 2."""

    table = torch.tensor([[0, 0.5, 0.4, 0.1], [0.3, 0, 0.3, 0.4], [1.0, 0, 0, 0], [1.0, 0, 0, 0]])

    def __init__(self):
        self.decoder = self

    def first(self, codes):
        return codes

    def step(self, previous, codes, state, memory):
        return self.table[previous], state


@pytest.mark.parametrize(("nucleus", "openings"), [(0.4, {1}), (0.8, {1, 2}), (1.0, {1, 2, 3})])
def test_sampling_keeps_to_the_nucleus(nucleus, openings):
    sentences = decoding.sample(Chain(), torch.zeros(200, 1), None, 0, nucleus=nucleus)
    assert {sentence[0] for sentence in sentences} == openings


def test_beam_search_finds_what_greedy_decoding_misses():
    assert decoding.sample(Chain(), torch.zeros(1, 1), None, 0, nucleus=0.01) == [[1, 3]]
    assert decoding.search(Chain(), torch.zeros(2, 1), None) == [[2], [2]]


def test_the_discriminator_trains_the_decoder_and_does_not_drown_it():
    shipped = ModelFile.read(SHIPPED)
    sentences = ["it boils fast .", "the lid is hard to open .", "the cord is too short .", "it looks great ."]
    torch.manual_seed(0)
    schedule = Schedule(discriminate_every=1)
    loss = losses(shipped.model, [vocabulary.encode(shipped.tokenizer, sentences)], schedule, 5000, bfloat16=False)
    weight = shipped.model.decoder.gru.hidden.weight
    own, judged = (torch.autograd.grad(part, weight, retain_graph=True)[0].norm() for part in loss[:2])
    assert 0 < judged < own
