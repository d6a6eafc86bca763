"""8-bit matrix products that survive BERT's few huge activations.

Each input channel is centred and evened out, with the weights taking up the difference (as in SmoothQuant, Xiao et al.
2023). That is enough for every product but the feed-forward output, whose inputs vary a hundredfold from one word
piece to the next: there each piece gets its own scale at run time. The layers are written in the pattern that OpenVINO
lowers to integer products.

Without VNNI instructions, OpenVINO's matrix product is no faster than in float32 but its convolution is, so there each
product is written as one of size 1 by 1. It adds neighbouring terms in 16 bits, so two neighbouring weights together
must fit in 8. That leaves each fewer bits, so a small model's are rounded with more care.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cnatar.encoders.transformer import PackedEncoder

MIGRATION = 0.7  # How much of a channel's unevenness moves into the weights.
HEADROOM = 1.2  # Other text reaches a little further than the calibration text.
NARROW = 384  # Rounding with care takes a fifth off MiniLM's error. It would take minutes for a wide model.
DIRECTIONS = 32  # The inputs' main directions, along which the rounding errors are made to cancel.
CAUTION = 3  # A channel makes up for a third of what it could, since the calibration text is short.


class Int8Linear(nn.Module):
    """Its inputs and outputs are (pieces, channels), or (1, channels, 1, pieces) where it is a `convolution`."""

    origin: Tensor
    evener: Tensor
    weight: Tensor
    weight_scale: Tensor
    bias: Tensor

    def __init__(self, linear: nn.Linear, inputs: Tensor, origin: Tensor, evener: Tensor, convolution: bool) -> None:
        super().__init__()
        weight = linear.weight / evener
        reach = torch.cat([weight, weight[:, ::2] + weight[:, 1::2]], dim=1) if convolution else weight
        weight_scale = reach.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
        scaled, careful = weight / weight_scale, convolution and min(weight.shape) <= NARROW
        whole = _rounded_in_turn(scaled, (inputs - origin) * evener) if careful else scaled.round()
        self.convolution, unit_axes = convolution, (1, 1) if convolution else ()
        for name, values in {
            "origin": origin,
            "evener": evener,
            "weight": whole.to(torch.int8),
            "weight_scale": weight_scale,
            "bias": functional.linear(origin, linear.weight, linear.bias),
        }.items():
            self.register_buffer(name, values.view(*values.shape, *unit_axes))

    def product(self, even: Tensor, least: int, most: int) -> Tensor:
        """The product of inputs no greater than 1, rounded to the integers `least` ... `most`."""
        rounded = torch.fake_quantize_per_tensor_affine(even, 1 / most, 0, least, most)
        weight = self.weight.float() * self.weight_scale
        return functional.conv2d(rounded, weight) if self.convolution else functional.linear(rounded, weight)


class FixedScale(Int8Linear):
    def __init__(self, linear: nn.Linear, inputs: Tensor, convolution: bool) -> None:
        origin = inputs.median(0).values  # The mean would follow the huge activations.
        reach = (inputs - origin).abs().amax(0)
        evener = _evener(linear, reach)
        super().__init__(linear, inputs, origin, evener / (HEADROOM * (reach * evener).max()), convolution)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.product((inputs - self.origin) * self.evener, -128, 127) + self.bias


class ScalePerPiece(Int8Linear):
    """For inputs with a floor, as GELU's and ReLU's have: all eight bits go above it."""

    def __init__(self, linear: nn.Linear, inputs: Tensor, convolution: bool) -> None:
        floor = inputs.min().expand(inputs.shape[1]).clone()
        above = inputs - floor
        reach = _size(above / above.amax(1, keepdim=True).clamp_min(1e-6))
        super().__init__(linear, inputs, floor, _evener(linear, reach), convolution)

    def forward(self, inputs: Tensor) -> Tensor:
        even = (inputs - self.origin) * self.evener
        scale = even.amax(1, keepdim=True).clamp_min(1e-6)
        return self.product(even * (1 / scale), 0, 255) * scale + self.bias


class ToImage(nn.Module):
    def forward(self, rows: Tensor) -> Tensor:
        return rows[None, None].permute(0, 3, 1, 2)


class ToRows(nn.Module):
    def forward(self, image: Tensor) -> Tensor:
        return image.permute(0, 2, 3, 1)[0, 0]


def quantize(encoder: PackedEncoder, *batch: Tensor, convolution: bool) -> None:
    """Replace each linear layer by one calibrated on what it receives from this batch."""
    seen: dict[nn.Module, Tensor] = {}
    for module in encoder.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(lambda linear, inputs: seen.update({linear: inputs[0]}))
    encoder(*batch)
    for layer in encoder.layers:
        for name, kind in {"qkv": FixedScale, "mix": FixedScale, "up": FixedScale, "down": ScalePerPiece}.items():
            linear = getattr(layer, name)
            steps: list[nn.Module] = [kind(linear, seen.pop(linear), convolution)]
            if convolution:  # The wide values between `up` and `down` stay an image.
                steps = [ToImage()] * (name != "down") + steps + [ToRows()] * (name != "up")
            setattr(layer, name, nn.Sequential(*steps))


def _rounded_in_turn(weight: Tensor, inputs: Tensor) -> Tensor:
    """Round a channel at a time, each making up for the errors so far, and each pair within 8 bits.

    (outputs, channels), (pieces, channels) -> (outputs, channels)
    """
    main = inputs.T @ torch.linalg.eigh(inputs @ inputs.T).eigenvectors[:, -DIRECTIONS:]
    shares = main / (CAUTION * inputs.square().sum(0) + 1e-12)[:, None]
    columns, errors = weight.T.numpy().copy(), np.zeros((main.shape[1], len(weight)), np.float32)
    for channel, (direction, share) in enumerate(zip(main.numpy(), shares.numpy(), strict=True)):
        partner = columns[channel - 1] if channel % 2 else 0
        whole = (columns[channel] + share @ errors).round().clip(-127 - partner, 127 - partner).clip(-127, 127)
        errors += np.outer(direction, columns[channel] - whole)
        columns[channel] = whole
    return torch.from_numpy(columns.T.copy())


def _evener(linear: nn.Linear, reach: Tensor) -> Tensor:
    reach = reach.clamp_min(reach.median() / 2 + 1e-6)
    return _size(linear.weight).clamp_min(1e-6) ** (1 - MIGRATION) / reach**MIGRATION


def _size(columns: Tensor) -> Tensor:
    """Each column's fourth-power mean, which lies between its typical and its greatest value."""
    return columns.pow(4).mean(0).pow(0.25)
