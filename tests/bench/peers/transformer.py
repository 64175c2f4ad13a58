"""Automatic gradients: a character transformer on War and Peace, and a tiny Q-network.

The symbols are the book's distinct characters, in code point order, once its
byte-order mark and carriage returns are gone. The model adds learned symbol and
position vectors of width 128, applies two blocks, a layer norm and a linear head.
A block is x + attention(norm(x)), then x + feed_forward(norm(x)), with 4 causal
heads, 512 hidden units and the exact GELU. Every linear layer has a bias; there
is no dropout. Embeddings start as N(0, 1), linear layers uniform within
1 / sqrt(inputs).

train: 100 steps of Adam 1e-3, each on 32 random windows of 64 characters. The
loss is the mean of the last 10 steps, in nats.

sample: 5,120 characters, one at a time, from untrained weights at temperature 1,
with a key/value cache. The positions are learned, so the cache cannot slide: every
64 characters it is emptied, and the last one drawn goes to position 0.

small: 5,000 steps of Adam 1e-3 on a 4-64-64-2 ReLU net. Each takes the next 32 of
4,096 fixed examples, going round: a state s of four N(0, 1) numbers, a random
action a of 0 or 1, and the target s1 * s2 + (2a - 1) * s3. The loss is Huber's
(delta 1) on output a alone; the one reported is over all the examples, at the end.
"""

import torch
from torch import nn
from torch.nn import functional

from inputs import reference
from timing import Timer, best_of, main
from training import PYTORCH, adam, configure, descend

BLOCKS, WIDTH, HEADS, HIDDEN = 2, 128, 4, 512
CONTEXT, BATCH, STEPS = 64, 32, 100
SAMPLES = 5_120
SMALL_EXAMPLES, SMALL_STEPS = 4_096, 5_000


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, WIDTH)
        )

    def forward(self, x, cache):
        """With a cache, `x` is one position, and the cache's last slot is for it."""
        parts = self.project(x).unflatten(2, (3, HEADS, -1))
        query, key, value = (part.transpose(1, 2) for part in parts.unbind(2))
        if cache is not None:
            cache[0, :, :, -1:], cache[1, :, :, -1:] = key, value
            key, value = cache
        heads = functional.scaled_dot_product_attention(query, key, value, is_causal=cache is None)
        x = x + self.merge(heads.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x)


class Transformer(nn.Module):
    def __init__(self, vocabulary):
        super().__init__()
        self.embed = nn.Embedding(vocabulary, WIDTH)
        self.positions = nn.Parameter(torch.randn(CONTEXT, WIDTH))
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, vocabulary))

    def forward(self, symbols, start=0, caches=None):
        end = start + symbols.shape[1]
        x = self.embed(symbols) + self.positions[start:end]
        for index, block in enumerate(self.blocks):
            x = block(x, None if caches is None else caches[index, ..., :end, :])
        return self.head(x)


def read_book():
    """Return the book as symbols, and how many different ones there are."""
    text = reference("text/war-and-peace.txt").read_text(encoding="utf-8-sig")
    codes = {character: code for code, character in enumerate(sorted(set(text)))}
    return torch.tensor([codes[character] for character in text]), len(codes)


def train(threads, repeats):
    configure(threads)
    text, vocabulary = read_book()
    windows = text.unfold(0, CONTEXT + 1, 1)
    timer = Timer()
    for _ in range(repeats):
        torch.manual_seed(0)
        model, losses = Transformer(vocabulary), []
        optimizer = adam(model.parameters())
        with timer.run():
            for _ in range(STEPS):
                chunk = windows[torch.randint(len(windows), (BATCH,))]
                loss = functional.cross_entropy(model(chunk[:, :-1]).flatten(0, 1), chunk[:, 1:].flatten())
                descend(optimizer, loss)
                losses.append(loss.item())
    return PYTORCH, timer.seconds, {"loss": sum(losses[-10:]) / 10}


def sample(threads, repeats):
    configure(threads)
    torch.manual_seed(0)
    model = Transformer(read_book()[1])

    @torch.inference_mode()
    def job():
        caches = torch.empty(BLOCKS, 2, 1, HEADS, CONTEXT, WIDTH // HEADS)
        symbol, text = torch.zeros(1, 1, dtype=torch.long), []
        for drawn in range(SAMPLES):
            symbol = torch.multinomial(model(symbol, drawn % CONTEXT, caches)[0].softmax(1), 1)
            text.append(int(symbol))
        return text

    seconds, text = best_of(repeats, job)
    return PYTORCH, seconds, {"chars_per_s": len(text) / seconds}


def small(threads, repeats):
    configure(threads)
    torch.manual_seed(0)
    states, actions = torch.randn(SMALL_EXAMPLES, 4), torch.randint(2, (SMALL_EXAMPLES, 1))
    targets = states[:, 0:1] * states[:, 1:2] + (2 * actions - 1) * states[:, 2:3]
    batches = list(zip(states.split(BATCH), actions.split(BATCH), targets.split(BATCH)))

    def huber(weights, state, action, target):
        w1, b1, w2, b2, w3, b3 = weights
        hidden = functional.linear(functional.linear(state, w1, b1).relu(), w2, b2).relu()
        return functional.huber_loss(functional.linear(hidden, w3, b3).gather(1, action), target)

    timer = Timer()
    for _ in range(repeats):
        torch.manual_seed(0)
        weights = list(nn.ModuleList([nn.Linear(4, 64), nn.Linear(64, 64), nn.Linear(64, 2)]).parameters())
        optimizer = adam(weights)
        with timer.run():
            for step in range(SMALL_STEPS):
                loss = huber(weights, *batches[step % len(batches)])
                descend(optimizer, loss)
    return PYTORCH, timer.seconds, {"loss": huber(weights, states, actions, targets).item()}


if __name__ == "__main__":
    main(__doc__, {"train": train, "sample": sample, "small": small})
