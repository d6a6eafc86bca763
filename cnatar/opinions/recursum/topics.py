"""One item's sentences as the model sees them: their codes, their topics, and the sentences that those decode to."""

import zlib
from collections.abc import Sequence
from functools import cached_property

import torch

from cnatar.opinions.recursum import decoding, vocabulary
from cnatar.opinions.recursum.gaussians import Full, topic_posteriors
from cnatar.opinions.recursum.model import Memory, Sentences
from cnatar.opinions.recursum.model_file import ModelFile
from cnatar.opinions.text import cases, recase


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
        log_paths, log_levels = self._model.topics(embeddings)
        self.log_topics = log_paths + log_levels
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

    def _texts(self, sentences: list[list[int]]) -> list[str]:
        decoded = (" ".join(text.split()) for text in self._tokenizer.decode_batch(sentences))
        return [recase(text, self._cases) if any(map(str.isalpha, text)) else "" for text in decoded]
