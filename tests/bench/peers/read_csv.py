"""pyarrow reads 1,000,000 x 20 normal deviates, written to six places, from the page cache."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.csv

from timing import best_of, main

ROWS, COLUMNS, BLOCK = 1_000_000, 20, 50_000


def write_file(path):
    """Write one random block repeatedly: formatting is slower than parsing."""
    row = ",".join(["%.6f"] * COLUMNS) + "\n"
    values = np.random.default_rng(0).standard_normal(BLOCK * COLUMNS)
    block = (row * BLOCK) % tuple(values.tolist())
    header = ",".join(f"x{column}" for column in range(COLUMNS)) + "\n"
    path.write_text(header + block * (ROWS // BLOCK))


def numbers(threads, repeats):
    pyarrow.set_cpu_count(threads)
    options = pyarrow.csv.ReadOptions(use_threads=threads > 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "numbers.csv")
        write_file(path)
        seconds, _ = best_of(repeats, lambda: pyarrow.csv.read_csv(path, options))
        return f"pyarrow {pyarrow.__version__}", seconds, {"mb_per_s": path.stat().st_size / 1e6 / seconds}


if __name__ == "__main__":
    main(__doc__, {"numbers": numbers})
