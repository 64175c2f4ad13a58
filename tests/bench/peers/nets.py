"""Nets, by PyTorch and, for the smallest, scikit-learn.

mlp and cnn train for one shuffled epoch of Fashion-MNIST. xor takes 10,000 steps with a net of 2-4-1.

lstm has 80 symbols, an embedding of 64 and 128 units. Its speed does not depend on the text, so that is synthetic: each
symbol has four equally likely successors, and the best loss is ln 4. lstm-sample draws from untrained weights.
"""

import random
import warnings

import numpy as np
import sklearn
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits
from torch import nn

from inputs import fashion_mnist
from timing import Timer, best_of, main
from training import PYTORCH, adam, configure, descend

XOR_STEPS = 10_000
VOCABULARY, EMBEDDING, HIDDEN = 80, 64, 128
SEQUENCE, BATCH, STEPS, SAMPLES = 64, 32, 200, 5_000


def one_epoch(make_model, shape, batch, repeats):
    x, y = map(torch.from_numpy, fashion_mnist("train"))
    test_x, test_y = map(torch.from_numpy, fashion_mnist("t10k"))
    timer = Timer()
    for _ in range(repeats):
        torch.manual_seed(0)
        model = make_model()
        optimizer = adam(model.parameters())
        with timer.run():
            for rows in torch.randperm(len(x)).split(batch):
                descend(optimizer, nn.functional.cross_entropy(model(shape(x.index_select(0, rows))), y[rows]))
    with torch.inference_mode():
        guesses = torch.cat([model(shape(part)) for part in test_x.split(500)])
    return PYTORCH, timer.seconds, {"accuracy": (guesses.argmax(1) == test_y).float().mean()}


def mlp(threads, repeats):
    def make_model():
        return nn.Sequential(nn.Linear(784, 256), nn.ReLU(True), nn.Linear(256, 128), nn.ReLU(True), nn.Linear(128, 10))

    configure(threads)
    return one_epoch(make_model, lambda x: x, 128, repeats)


def cnn(threads, repeats):
    def make_model():
        # Pooling before ReLU computes the same function with a quarter of the ReLUs.
        first = nn.Conv2d(1, 8, 5), nn.MaxPool2d(2), nn.ReLU(True)
        second = nn.Conv2d(8, 16, 5), nn.MaxPool2d(2), nn.ReLU(True)
        return nn.Sequential(*first, *second, nn.Flatten(), nn.Linear(256, 10)).to(memory_format=torch.channels_last)

    configure(threads)
    return one_epoch(make_model, lambda x: x.view(-1, 1, 28, 28).to(memory_format=torch.channels_last), 64, repeats)


def xor(threads, repeats):
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32), np.array([0, 1, 1, 0], np.float32)
    model = MLPClassifier(
        (4,),
        activation="tanh",
        alpha=0,
        learning_rate_init=0.01,
        max_iter=XOR_STEPS,
        n_iter_no_change=XOR_STEPS,
        shuffle=False,
        random_state=0,
    )
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(threads):
        seconds, _ = best_of(repeats, lambda: model.fit(x, y))
    return f"scikit-learn {sklearn.__version__}", seconds, {"loss": model.loss_}


def make_text(length):
    rng = random.Random(0)
    successors = [rng.sample(range(VOCABULARY), 4) for _ in range(VOCABULARY)]
    text = [0]
    while len(text) < length:
        text.append(rng.choice(successors[text[-1]]))
    return torch.tensor(text)


def lstm_train(threads, repeats):
    configure(threads)
    windows = make_text(100_000).unfold(0, SEQUENCE + 1, 1)
    timer = Timer()
    for _ in range(repeats):
        torch.manual_seed(0)
        layers = nn.Embedding(VOCABULARY, EMBEDDING), nn.LSTM(EMBEDDING, HIDDEN), nn.Linear(HIDDEN, VOCABULARY)
        embed, lstm, head = layers
        optimizer = adam(nn.ModuleList(layers).parameters())
        with timer.run():
            for _ in range(STEPS):
                chunk = windows[torch.randint(len(windows), (BATCH,))].T
                logits = head(lstm(embed(chunk[:-1]))[0])
                loss = nn.functional.cross_entropy(logits.flatten(0, 1), chunk[1:].flatten())
                descend(optimizer, loss)
    return PYTORCH, timer.seconds, {"loss": loss.item()}


def lstm_sample(threads, repeats):
    """LSTMCell avoids the set-up that nn.LSTM has in each call."""
    configure(threads)
    torch.manual_seed(0)
    embed, cell = nn.Embedding(VOCABULARY, EMBEDDING), nn.LSTMCell(EMBEDDING, HIDDEN)
    head = nn.Linear(HIDDEN, VOCABULARY)

    @torch.inference_mode()
    def job():
        symbol, state, text = torch.zeros(1, dtype=torch.long), None, []
        for _ in range(SAMPLES):
            state = cell(embed(symbol), state)
            symbol = torch.multinomial(head(state[0]).softmax(1), 1)[0]
            text.append(int(symbol))
        return text

    seconds, text = best_of(repeats, job)
    return PYTORCH, seconds, {"chars_per_s": len(text) / seconds}


if __name__ == "__main__":
    main(__doc__, {"mlp": mlp, "cnn": cnn, "xor": xor, "lstm": lstm_train, "lstm-sample": lstm_sample})
