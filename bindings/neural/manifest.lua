---@type moonlab.Manifest
return {
  exposed = "global",
  parts = {
    train = "design",
    net = "design",
    dense = "layers",
    conv = "layers",
    pool = "layers",
    dropout = "layers",
    unit = "classic.unit",
    perceptron = "classic.rules",
  },
  uses = { "data", "json", "learn", "model", "plot", "support", "tensor" },
}
