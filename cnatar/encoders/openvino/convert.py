"""Turn a model into OpenVINO's form: `python -m cnatar.encoders.openvino.convert FOLDER FORM TARGET`."""

import sys
from importlib import resources
from pathlib import Path

import torch

from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.openvino.quantize import quantize
from cnatar.encoders.openvino.runtime import openvino
from cnatar.encoders.transformer import PackedEncoder


@torch.no_grad()
def convert(folder: ModelFolder, form: str, target: Path) -> None:
    encoder = PackedEncoder.load(folder)
    sentences = resources.files("cnatar.models").joinpath("calibration.txt").read_text("utf-8").splitlines()
    if form.startswith("int8"):
        quantize(encoder, *_row(folder, sentences), convolution=form == "int8-convolution")
    example = _row(folder, sentences[:2])
    model = openvino.convert_model(encoder, example_input=example, input=[[1, -1], [1, -1], [-1]])
    target.mkdir()
    openvino.save_model(model, target / "model.xml", compress_to_fp16=form == "bfloat16")


def _row(folder: ModelFolder, sentences: list[str]) -> tuple[torch.Tensor, ...]:
    sequences = [torch.tensor(e.ids[: folder.length]) for e in folder.tokenizer.encode_batch(sentences)]
    pieces = torch.cat(sequences)
    return pieces[None], torch.cat([torch.arange(len(ids)) for ids in sequences])[None], torch.arange(len(pieces))


if __name__ == "__main__":
    convert(ModelFolder(Path(sys.argv[1])), sys.argv[2], Path(sys.argv[3]))
