---@type moonlab.Manifest
return {
  exposed = "global",
  parts = { linear = "linear", knn = "classifiers", bayes = "classifiers", kmeans = "kmeans" },
  uses = { "data", "model", "plot", "process", "support" },
}
