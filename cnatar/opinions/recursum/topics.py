"""One item's sentences as the model sees them: their codes, their topics, and the sentences that those decode to."""

import zlib
from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from cnatar.opinions.recursum import decoding, vocabulary
from cnatar.opinions.recursum.gaussians import Full, topic_posteriors
from cnatar.opinions.recursum.model import Memory, Sentences
from cnatar.opinions.recursum.model_file import ModelFile
from cnatar.opinions.text import cases, recase
from cnatar.opinions.words import STORY_WORDS

SAMPLES = 8
"""Sentences decoded from each code."""
NUCLEUS = 0.6
NEIGHBOURS = 4
UNSEEN, STORY = 0.05, 0.01
"""What a subword's probability is multiplied by if the reviews lack it, and if it belongs to a reviewer's story."""


class Topics:
    @torch.inference_mode()
    def __init__(self, model_file: ModelFile, sentences: Sequence[str], seed: int = 0) -> None:
        self._model, self._tokenizer = model_file.model, model_file.tokenizer
        self._cases = cases(sentences)
        # The item's own text seeds its sampling, so that its summary does not depend on the rest of the file.
        self._seed = zlib.crc32("\n".join([str(seed), *sentences]).encode())
        encoded = [tokens[: vocabulary.MAX_TOKENS] for tokens in vocabulary.encode(self._tokenizer, list(sentences))]
        packed = Sentences.of(encoded, self._model.words.device)
        states, embeddings = self._model.encoder(self._model.embed(packed.tokens), packed.lengths)
        self.memory = Memory(packed.tokens, states)
        self.codes = self._model.encoder.posterior(embeddings)
        self._log_paths, log_levels = self._model.topics(embeddings)
        self.log_topics = self._log_paths + log_levels
        """(sentences, topics)"""

    @cached_property
    def posteriors(self) -> Full:
        return topic_posteriors(self.codes, self.log_topics)

    @torch.inference_mode()
    def sentences(self, *, nucleus: bool = True) -> list[str]:
        """The paper's topic sentences: each topic's mean, decoded once."""
        if nucleus:
            return self._texts(decoding.sample(self._model, self.posteriors.mean, self.memory, self._seed))
        return self._texts(decoding.search(self._model, self.posteriors.mean, self.memory))

    @torch.inference_mode()
    def candidates(self) -> list[str]:
        """Many sentences to choose among, in the reviews' own words and without the first person.

        As in COOP (Iso et al. 2021), the plain means are only some of the codes tried. Each review sentence adds its
        own, the point halfway from there to its topics' mean, and the mean of itself and its nearest neighbours.
        """
        own, centres = self.codes.mean, self.posteriors.mean
        directions = torch.nn.functional.normalize(own)
        neighbours = (directions @ directions.T).topk(min(NEIGHBOURS, len(own))).indices
        codes = torch.cat([centres, own, (own + self.log_topics.exp() @ centres) / 2, own[neighbours].mean(1)])
        sampled = decoding.sample(
            self._model,
            codes.repeat(SAMPLES, 1),
            self.memory,
            self._seed,
            nucleus=NUCLEUS,
            favour=self._favour(),
            sure=True,
        )
        return list(dict.fromkeys(filter(None, self._texts(sampled))))

    def outline(self) -> list[int]:
        """A topic for each sentence. The first takes the root; the rest go down their likeliest paths to a free topic.

        The sentences nearest the root's mean, which are the more general, go first.
        """
        tree = self._model.tree
        distances = (self.codes.mean - self.posteriors.mean[0]).norm(dim=1).tolist()
        places = {0: 0}
        for sentence in sorted(range(1, len(distances)), key=distances.__getitem__):
            topic = 0
            while topic in places.values() and (children := tree.children(topic)):
                topic = children[int(self._log_paths[sentence, children].argmax())]
            places[sentence] = topic
        return tree.renumbered([places[sentence] for sentence in range(len(distances))])

    def _favour(self) -> Tensor:
        favour = torch.full((self._model.shape.vocabulary,), UNSEEN)
        favour[self.memory.tokens] = 1
        favour[[tokens[0] for tokens in vocabulary.encode(self._tokenizer, STORY_WORDS) if len(tokens) == 1]] = STORY
        return favour

    def _texts(self, sentences: list[list[int]]) -> list[str]:
        decoded = (" ".join(text.split()) for text in self._tokenizer.decode_batch(sentences))
        return [recase(text, self._cases) if any(map(str.isalpha, text)) else "" for text in decoded]
