"""How every peer is run and timed: python SCRIPT CASE [--threads N] [--repeats N].

A case is a function of the threads and the repeats. It gives the peer's name, its best time in seconds, and figures
that show the quality of its answer. Imports, reading data and building models are not timed.
"""

import argparse
import json
import time
from contextlib import contextmanager


class Timer:
    """Keeps the least wall time of several runs."""

    def __init__(self):
        self.seconds = float("inf")

    @contextmanager
    def run(self):
        started = time.perf_counter()
        yield
        self.seconds = min(self.seconds, time.perf_counter() - started)


def best_of(repeats, job):
    """Gives the job's least time, and its last result."""
    timer = Timer()
    for _ in range(repeats):
        result = None  # Freeing the last result is not timed.
        with timer.run():
            result = job()
    return timer.seconds, result


def main(description, cases):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    peer, seconds, quality = cases[given.case](given.threads, given.repeats)
    print(json.dumps({"peer": peer, "seconds": seconds, "quality": quality}, default=float))
