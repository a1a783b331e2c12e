"""How a cell's arrays lie in memory. This changes the speed, and no result."""

from typing import Any

import numpy as np

from gatewood.arrays import Array

# glibc hands freed memory back to the system until it has seen one block this large freed.
# Each batch would then fetch its pages anew, which can double the training time.
np.empty(30_000_000, np.uint8)


def laid_out(cell: Any, batch: int) -> dict[str, Array]:
    """The parameters as the steps read them quickest.

    Steps multiply by W.T, so W is stored column by column. A built-in cell's biases get a row
    for each sequence, because adding arrays of one shape is quicker than broadcasting.
    """
    dtype = cell.dtype
    p = {name: np.asarray(W, dtype, order="F") for name, W in cell.params.items()}
    biases = [f"b_{k}" for k in cell.blocks] if cell.step_back else []
    return p | {name: p[name][None].repeat(batch, axis=0) for name in biases}
