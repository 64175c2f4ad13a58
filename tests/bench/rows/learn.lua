local bench = require("support.bench")

return {
  {
    name = "k-means, Fashion-MNIST, 20 iterations",
    peer = { "kmeans.py", "random", threads = 1 },
    target = 2,
    prepare = function()
      return data.images(bench.fashion("train"))
    end,
    run = function(d)
      local clusters = learn.kmeans(d, { k = 10, start = "random", iterations = 20, threads = 1, seed = 1 })
      assert(clusters.iterations == 20)
      return { note = ("inertia %.4g"):format(clusters.inertia) }
    end,
  },
}
