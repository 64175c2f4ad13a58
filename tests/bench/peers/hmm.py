"""A hidden Markov model of 32 states and 16 symbols, on one sequence of 200,000, in doubles.

Every number takes the next x of the Park-Miller generator (x = 48271 x mod 2^31 - 1, from 1):

1. The true model: the transition rows, then the emission rows. Each weight is
   (1 + x mod 100)^4, and a row is divided by its sum. The start probabilities are uniform.
2. The model that `learn` starts from, in the same way.
3. The sequence. From state 0, each step picks the next state and then its symbol. A pick
   is the first index, from 0, whose running total of weights exceeds x mod the row's sum.

`smooth` finds every step's posterior and `viterbi` the likeliest path, in the true model.
`learn` is 10 Baum-Welch rounds on the start, transition and emission probabilities.
"""

from bisect import bisect_right
from functools import partial
from itertools import accumulate

import hmmlearn
import numpy as np
from hmmlearn.hmm import CategoricalHMM
from threadpoolctl import threadpool_limits

from inputs import park_miller
from timing import best_of, main

STATES, SYMBOLS, STEPS, ROUNDS = 32, 16, 200_000, 10


def draw_tables(xs):
    def rows(width):
        return [[(1 + next(xs) % 100) ** 4 for _ in range(width)] for _ in range(STATES)]

    return rows(STATES), rows(SYMBOLS)


def draw_symbols(tables, xs):
    moves, emits = ([list(accumulate(row)) for row in table] for table in tables)
    state, symbols = 0, []
    for _ in range(STEPS):
        state = bisect_right(moves[state], next(xs) % moves[state][-1])
        symbols.append([bisect_right(emits[state], next(xs) % emits[state][-1])])
    return np.array(symbols)


def build(tables):
    model = CategoricalHMM(
        STATES, n_iter=ROUNDS, tol=-np.inf, init_params="", implementation="scaling"
    )
    model.startprob_ = np.full(STATES, 1 / STATES)
    model.transmat_, model.emissionprob_ = (t / np.sum(t, 1, keepdims=True) for t in tables)
    return model


def measure(case, threads, repeats):
    xs = park_miller()
    truth, guess = draw_tables(xs), draw_tables(xs)
    symbols, model = draw_symbols(truth, xs), build(truth)
    with threadpool_limits(1):
        if case == "learn":
            seconds, model = best_of(repeats, lambda: build(guess).fit(symbols))
            log_probability = model.score(symbols)
        else:
            job = model.score_samples if case == "smooth" else model.decode
            seconds, (log_probability, _) = best_of(repeats, lambda: job(symbols))
    return f"hmmlearn {hmmlearn.__version__}", seconds, {"log_probability": log_probability}


if __name__ == "__main__":
    main(__doc__, {case: partial(measure, case) for case in ("smooth", "viterbi", "learn")})
