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
  },
  uses = { "data", "model", "plot", "process", "support" },
}
