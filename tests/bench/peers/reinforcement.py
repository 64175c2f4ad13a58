"""Reinforcement learning, by Stable-Baselines3 and NumPy."""

from functools import partial

import numpy as np
import stable_baselines3
import torch

from timing import best_of, main


def dqn():
    """The net, batch and pace of updates are those of rl.dqn's defaults."""
    steps = 20_000
    model = stable_baselines3.DQN("MlpPolicy", "CartPole-v1", batch_size=64, train_freq=4, learning_starts=100,
                                  target_update_interval=100, buffer_size=50_000, exploration_final_eps=0.2,
                                  learning_rate=0.004, seed=1, device="cpu")
    model.learn(steps)
    return f"Stable-Baselines3 {stable_baselines3.__version__}", steps


def testbed(runs=2000, pulls=1000, arms=10):
    """Epsilon-greedy on the ten-armed testbed, with all runs side by side in arrays."""
    random, each = np.random.default_rng(1), np.arange(runs)
    means, estimates, counts = random.normal(size=(runs, arms)), np.zeros((runs, arms)), np.zeros((runs, arms))
    best, history = means.argmax(axis=1), []
    for _ in range(pulls):
        chosen = np.where(random.random(runs) < 0.1, random.integers(arms, size=runs), estimates.argmax(axis=1))
        rewards = means[each, chosen] + random.normal(size=runs)
        counts[each, chosen] += 1
        estimates[each, chosen] += (rewards - estimates[each, chosen]) / counts[each, chosen]
        history.append((rewards.mean(), (chosen == best).mean()))
    return f"NumPy {np.__version__}", runs * len(history)


def measure(job, threads, repeats):
    torch.set_num_threads(threads)
    seconds, (peer, steps) = best_of(repeats, job)
    return peer, seconds, {"steps_per_s": steps / seconds}


if __name__ == "__main__":
    main(__doc__, {"dqn": partial(measure, dqn), "testbed": partial(measure, testbed)})
