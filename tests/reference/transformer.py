"""Records what PyTorch's own transformer layer gives, with and without a causal mask.

Usage: python transformer.py > transformer.json
tests/lua/neural/transformer_spec.lua makes the same weights and inputs, and compares.
"""

import json

import torch

STEPS, WIDTH, HEADS = 5, 6, 2


def wave(seed: int, *shape: int) -> torch.Tensor:
    """Return numbers that are easy to make again in another language."""
    places = torch.arange(1, torch.Size(shape).numel() + 1, dtype=torch.float64)
    return (torch.sin(seed + places**2) / 2).reshape(shape)


layer = torch.nn.TransformerEncoderLayer(
    WIDTH, HEADS, 4 * WIDTH, dropout=0, activation="gelu", norm_first=True, dtype=torch.float64
)
attention = layer.self_attn
with torch.no_grad():
    for seed, part in ((1, layer.norm1), (4, layer.norm2), (5, layer.linear1), (6, layer.linear2)):
        part.weight.copy_(wave(seed, *part.weight.shape))
        part.bias.copy_(wave(-seed, *part.bias.shape))
    attention.in_proj_weight[:], attention.out_proj.weight[:] = wave(2, 4 * WIDTH, WIDTH).split(3 * WIDTH)
    attention.in_proj_bias[:], attention.out_proj.bias[:] = wave(-2, 4 * WIDTH).split(3 * WIDTH)

inputs = 4 * wave(0, STEPS, WIDTH)
record = {"pytorch": torch.__version__}
for name, mask in (("open", None), ("causal", torch.ones(STEPS, STEPS, dtype=torch.bool).triu(1))):
    outputs = layer(inputs, src_mask=mask)
    normed = layer.norm1(inputs)
    values = {
        "outputs": outputs,
        "shares": attention(normed, normed, normed, attn_mask=mask, average_attn_weights=False)[1],
        "gain_slopes": torch.autograd.grad(outputs.square().sum() / 2, layer.norm1.weight)[0],
    }
    record[name] = {key: [round(x, 7) for x in value.flatten().tolist()] for key, value in values.items()}
print(json.dumps(record))
