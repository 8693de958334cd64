"""A program: a `.mat` file in, and its x, y and Z out as `.npz`; or the cause, and the status 2."""

import io
import math
import sys
from typing import Any

import numpy as np
from scipy.io import matlab

from dog_model.errors import InputError
from dog_model.height_map import check_cells


def _matrices(content: io.BytesIO) -> dict[str, Any]:
    try:
        listed = [entry for entry in matlab.whosmat(content) if entry[0].lower() in ("x", "y", "z")]
        for name, shape, kind in listed:
            check_cells(math.prod(shape))
            if kind in ("cell", "struct", "object", "sparse"):
                raise InputError(f"{name} is a {kind}, not a matrix of numbers")
        arrays = matlab.loadmat(content, variable_names=[entry[0] for entry in listed])
        return {name: arrays[name].astype(float, casting="safe") for name, _, _ in listed}
    except NotImplementedError:
        raise InputError("MATLAB's v7.3 format is not read; save it with -v7") from None


if __name__ == "__main__":
    try:
        found = _matrices(io.BytesIO(sys.stdin.buffer.read()))
    except InputError as error:
        print(error, end="")
        sys.exit(2)
    np.savez(sys.stdout.buffer, **found)
