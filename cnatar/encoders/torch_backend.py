"""The packed pass in torch, in large batches of rows. It is meant for a GPU, and runs on any torch device."""

import threading

import torch
from torch.nn import functional

from cnatar.encoders.packing import Sequences, even_rows
from cnatar.encoders.transformer import PackedEncoder
from cnatar.errors import SetupError
from cnatar.system import progress
from cnatar.types.arrays import Floats

ROW = 128
BATCH = 65_536  # Pieces in one pass, until memory says otherwise.
ALIGNMENT = 16  # Fused attention kernels want rows of such a multiple.


class TorchBackend:
    def __init__(self, encoder: PackedEncoder, device: str, precision: str) -> None:
        if precision == "float16" and encoder.layers[0].t5:  # T5's residuals overflow float16.
            precision = "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float32"
        try:
            self.encoder = encoder.to(device, getattr(torch, precision))
        except torch.OutOfMemoryError as error:
            raise SetupError("the GPU has no room for the encoder; free some, or use --device cpu") from error
        self.device, self.batch = device, BATCH
        self._lock = threading.Lock()

    @torch.inference_mode()
    def run(self, sequences: Sequences) -> tuple[Floats, Floats]:
        sizes = sequences.lengths.tolist()
        rows = [(sum(sizes[sequence] for sequence in row), row) for row in even_rows(sequences.lengths, ROW)]
        rows.sort(reverse=True)  # A batch is as wide as its first row, so like rows go together.
        sums = torch.zeros(
            sequences.words + sequences.sentences, self.encoder.piece_table.embedding_dim, device=self.device
        )
        done = 0
        with self._lock:
            while done < len(rows):
                width = rows[done][0]
                batch = [row for size, row in rows[done : done + max(1, self.batch // width)] if 4 * size > 3 * width]
                try:
                    self._add(sums, sequences, batch)
                    done += len(batch)
                except torch.OutOfMemoryError as error:
                    if len(batch) == 1:
                        raise SetupError("the GPU is out of memory; free some, or use --device cpu") from error
                    self.batch = len(batch) * width // 2
                progress.report("embed", done, len(rows))
        words, sentences = sums.split([sequences.words, sequences.sentences])
        return functional.normalize(words).half().cpu().numpy(), sentences.cpu().numpy()

    def _add(self, sums: torch.Tensor, sequences: Sequences, rows: list[list[int]]) -> None:
        pack = sequences.pack(rows, ALIGNMENT)
        *inputs, readers, read = (
            torch.from_numpy(array).to(self.device, non_blocking=True)
            for array in (pack.pieces, pack.places, pack.wanted, pack.readers, pack.read)
        )
        sums.index_put_((readers,), torch.cat(self.encoder(*inputs))[read].float(), accumulate=True)
