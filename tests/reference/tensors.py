"""Records what PyTorch and NumPy give for some computations and files.

Usage: python tensors.py > tensors.json
tests/lua/tensor/reference_spec.lua makes the same numbers, and compares.
"""

import io
import itertools
import json
import math
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

Make = Callable[..., Tensor]


def maker(made: list[Tensor], counter: Iterator[int]) -> Make:
    """Give a function that fills a shape with the next numbers of a fixed sequence."""

    def make(*shape: int) -> Tensor:
        numbers = [math.sin(next(counter) ** 2) / 2 for _ in range(math.prod(shape))]
        made.append(torch.tensor(numbers, dtype=torch.float64).reshape(shape).requires_grad_())
        return made[-1]

    return make


def block(make: Make) -> Tensor:
    """PyTorch's own layer, with 2 heads. Its weights are transposed."""
    layer = torch.nn.TransformerEncoderLayer(8, 2, 12, 0, "gelu", batch_first=True, norm_first=True).double()
    x = make(2, 5, 8)
    weights = {"norm1.weight": make(8), "norm1.bias": make(8)}
    weights |= {"self_attn.in_proj_weight": make(8, 24).T, "self_attn.in_proj_bias": make(24)}
    weights |= {"self_attn.out_proj.weight": make(8, 8).T, "self_attn.out_proj.bias": make(8)}
    weights |= {"norm2.weight": make(8), "norm2.bias": make(8)}
    weights |= {"linear1.weight": make(8, 12).T, "linear1.bias": make(12)}
    weights |= {"linear2.weight": make(12, 8).T, "linear2.bias": make(8)}
    later = torch.ones(5, 5, dtype=torch.bool).triu(1)
    return torch.func.functional_call(layer, weights, (x, later), strict=True)


def images(make: Make) -> Tensor:
    x = functional.conv2d(make(2, 9, 8, 2).permute(0, 3, 1, 2), make(3, 2, 2, 3).permute(3, 2, 0, 1), make(3), 2, 1)
    return functional.avg_pool2d(functional.max_pool2d(functional.leaky_relu(x), 2, 1), 2).permute(0, 2, 3, 1)


def losses(make: Make) -> Tensor:
    scores, other = make(4, 3) * 6, make(4, 3)
    return torch.stack(
        [
            functional.mse_loss(scores, other),
            functional.huber_loss(scores, other, delta=1.5),
            functional.cross_entropy(scores, torch.tensor([2, 0, 1, 2])),
            functional.cross_entropy(scores, other.softmax(1)),
            functional.binary_cross_entropy_with_logits(scores, other.sigmoid()),
        ]
    )


def rounded(x: Tensor) -> list[float]:
    return [float(f"{number:.6g}") for number in x.flatten().tolist()]


def record(compute: Callable[[Make], Tensor]) -> dict[str, object]:
    """The outputs, and each input's gradient for the sum of their squares."""
    made: list[Tensor] = []
    outputs = compute(maker(made, itertools.count(1)))
    outputs.square().sum().backward()
    return {"shape": outputs.shape, "outputs": rounded(outputs), "gradients": [rounded(x.grad) for x in made]}


def descend(optimizer_for: Callable[[list[Tensor]], torch.optim.Optimizer], clip: float = math.inf) -> list[float]:
    weights = maker([], itertools.count(1))(2, 3)
    optimizer = optimizer_for([weights])
    for _ in range(20):
        optimizer.zero_grad()
        (weights * 3 - 1).cos().sum().backward()
        torch.nn.utils.clip_grad_norm_(weights, clip)
        optimizer.step()
    return rounded(weights)


def npy(array: np.ndarray, version: tuple[int, int] | None = None) -> str:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue().hex()


def files() -> dict[str, str]:
    counted = np.arange(-3, 9).reshape(2, 3, 2)
    kinds = ["<f2", "<f4", "<f8", ">f4", ">f8", "i1", ">i2", "<i4", "<i8"]
    written = {kind: npy(counted.astype(kind)) for kind in kinds}
    written["by columns"] = npy(np.asfortranarray(counted, "<f4"))
    written |= {f"version {major}": npy(counted.astype("<f4"), (major, 0)) for major in (2, 3)}
    return written


if __name__ == "__main__":
    recorded = {
        "torch": torch.__version__,
        "numpy": np.__version__,
        "computations": {compute.__name__: record(compute) for compute in (block, images, losses)},
        "adam": descend(lambda weights: torch.optim.AdamW(weights, 0.05, weight_decay=0.1), clip=2),
        "sgd": descend(lambda weights: torch.optim.SGD(weights, 0.02, momentum=0.9)),
        "counted": files(),
        "booleans": npy(np.array([True, False])),
        "bytes": npy(np.array([255, 0], "u1")),
        "number": npy(np.array(2.5, "<f4")),
        "refused": [npy(np.zeros(1, kind)) for kind in ["c8", "U3", "M8[s]", [("a", "f4")]]],
    }
    print("{\n" + ",\n".join(f'"{name}": {json.dumps(value)}' for name, value in recorded.items()) + "\n}")
