---@type moonlab.Manifest
return {
  exposed = "global",
  parts = {
    linear = "linear",
    logistic = "logistic",
    svm = "svm",
    knn = "classifiers",
    bayes = "classifiers",
    kmeans = "kmeans",
    pca = "pca",
    cross_validate = "validation",
    compare = "judging.comparison",
    tune = "judging.tuning",
    chain = "chain",
    fill = "steps",
    scale = "steps",
  },
  uses = { "data", "model", "plot", "process", "support" },
}
