"""Fit the tone of a statement to the model-written examples, and write cnatar/opinions/selection/fitted.py.

python benchmarks/opinion_tone.py
"""

import textwrap
import tomllib
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from cnatar import encoders
from cnatar.opinions.selection.meanings import CLAIMS
from cnatar.opinions.selection.tone import features
from cnatar.settings import Runtime

DATA = Path(__file__).with_name("opinion_data")
TARGET = Path(__file__).parents[1] / "cnatar/opinions/selection/fitted.py"
SIDES = ["neutral", "negative", "positive"]
PENALTY = 0.07
MODULE = '''"""Fitted to model-written statements by benchmarks/opinion_tone.py, which writes this file."""

import numpy as np

_CENTRE = """
{}
"""
_WEIGHTS = """
{}
"""
CENTRE = np.array(_CENTRE.split(), np.float32) / 1000
"""The mean statement. -> (d,)"""
WEIGHTS = np.array(_WEIGHTS.split(), np.float32).reshape(2, -1).T / 10
"""Of the tone's features, in the log odds of a complaint, and of praise, against a neutral remark. -> (d + 2, 2)"""
BIASES = np.array([{:.2f}, {:.2f}], np.float32)
'''


def read(name):
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


def examples(items):
    """(text, sentiment) for each example, and each wording of these items."""
    wordings = [(text, side) for item in items for side in item for point in item[side] for text in point]
    return [(text, side) for side, texts in read("tones").items() for text in texts] + wordings


def fit(examples):
    """The centre, weights and biases of a logistic regression."""
    vectors = encoders.load(CLAIMS, Runtime()).sentences(texts := [text for text, _ in examples])
    inputs = np.column_stack([features(texts, vectors - vectors.mean(0)), np.ones(len(vectors))])
    wanted = np.eye(len(SIDES))[[SIDES.index(side) for _, side in examples]]

    def loss(flat):
        logs = log_softmax(inputs @ flat.reshape(-1, len(SIDES)), axis=1)
        slope = inputs.T @ (np.exp(logs) - wanted)
        return PENALTY * flat @ flat / 2 - (wanted * logs).sum(), slope.ravel() + PENALTY * flat

    found = minimize(loss, np.zeros(inputs.shape[1] * len(SIDES)), jac=True, method="L-BFGS-B").x
    weights = found.reshape(-1, len(SIDES))
    against_neutral = weights[:, 1:] - weights[:, :1]
    return vectors.mean(0), against_neutral[:-1], against_neutral[-1]


def written(values):
    return textwrap.fill(" ".join(str(round(value)) for value in values.ravel()), 120, break_on_hyphens=False)


if __name__ == "__main__":
    centre, weights, biases = fit(examples(read("tuning").values()))
    TARGET.write_text(MODULE.format(written(1000 * centre), written(10 * weights.T), *biases), "utf-8")
