"""Sentence similarity as the paper words it: T5 reads each pair and answers with a score from 0 to 5."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import torch

from cnatar.encoders.model_folder import pretrained
from cnatar.errors import DocumentError
from cnatar.types.arrays import Floats

MOST_SENTENCES = 200
BATCH = 32


class PairScorer:
    def __init__(self, folder: Path, device: str) -> None:
        self._tokenizer = pretrained("AutoTokenizer", folder)
        self._model = pretrained("AutoModelForSeq2SeqLM", folder).to(device)

    @torch.inference_mode()
    def scores(self, texts: Sequence[str]) -> Floats:
        """-> (texts, texts), symmetric"""
        if len(texts) > MOST_SENTENCES:
            raise DocumentError(
                "too-large", f"pairwise similarity takes {MOST_SENTENCES} sentences at most; use --similarity sentence"
            )
        scores = 5 * np.eye(len(texts), dtype=np.float32)
        pairs = sorted(combinations(range(len(texts)), 2), key=lambda pair: len(texts[pair[0]]) + len(texts[pair[1]]))
        for first in range(0, len(pairs), BATCH):
            batch = pairs[first : first + BATCH]
            prompts = [f"stsb sentence1: {texts[a]} sentence2: {texts[b]}" for a, b in batch]
            inputs = self._tokenizer(prompts, padding=True, truncation=True, max_length=512, return_tensors="pt")
            answers = self._model.generate(**inputs.to(self._model.device), max_new_tokens=4, do_sample=False)
            for (a, b), answer in zip(
                batch, self._tokenizer.batch_decode(answers, skip_special_tokens=True), strict=True
            ):
                scores[a, b] = scores[b, a] = float(answer) if answer.replace(".", "", 1).isdecimal() else 0
        return scores
