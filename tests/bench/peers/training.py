"""What the PyTorch peers share."""

import torch

PYTORCH = f"pytorch {torch.__version__}"


def configure(threads):
    torch.set_flush_denormal(True)  # Adam's moments decay into denormals.
    torch.set_num_threads(threads)


def adam(parameters):
    return torch.optim.Adam(parameters, lr=1e-3, fused=True)


def descend(optimizer, loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
