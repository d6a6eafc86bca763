import subprocess
import sys

PROGRAM = """
import sys, cnatar
cnatar.rank("Rain fell. Crops grew.", device="cpu")
assert not sys.modules.keys() & {"torch", "spacy.cli", "sklearn"}

import numpy, spacy, thinc.api, torch
layer = thinc.api.PyTorchWrapper(torch.nn.Linear(2, 3))
assert layer.predict(numpy.ones((1, 2), "float32")).shape == (1, 3) and thinc.util.has_torch
assert spacy.cli.download and spacy.info(silent=True)["spacy_version"] == spacy.__version__
"""


def test_ranking_imports_no_torch_and_leaves_spacy_whole_for_the_caller():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
