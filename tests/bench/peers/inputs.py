"""The data that several peers read."""

import gzip
import os
from pathlib import Path

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist")
HELD_OUT = 50_000


def reference(path):
    return Path(os.environ["MOONLAB_REFERENCE_DATA"], path)


def fashion_mnist(split):
    """The images of "train" or "t10k", as rows of 784 pixels from 0 to 1, and their labels."""

    def read(name, header):
        return np.frombuffer(gzip.decompress((FASHION / f"{split}-{name}-ubyte.gz").read_bytes()), np.uint8, -1, header)

    return read("images-idx3", 16).reshape(-1, 784).astype(np.float32) / 255, read("labels-idx1", 8).astype(np.int64)


def synthetic(rows):
    """Training rows of 20 columns and their classes, and then HELD_OUT more of both."""
    from sklearn.datasets import make_classification

    x, y = make_classification(rows + HELD_OUT, 20, random_state=0)
    x = x.astype(np.float32)
    return x[:rows], y[:rows], x[rows:], y[rows:]


def park_miller():
    """A stream of numbers that the Lua side makes too."""
    x = 1
    while True:
        x = 48271 * x % (2**31 - 1)
        yield x
