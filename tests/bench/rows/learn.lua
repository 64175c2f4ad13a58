local bench = require("support.bench")

local function fashion(split)
  return data.images(bench.fashion(split))
end

local function fit_svm(d)
  return learn.svm(d, { c = 10, threads = 1 })
end

return {
  {
    name = "k-means, Fashion-MNIST, 20 iterations",
    peer = { "learners.py", "kmeans", threads = 1 },
    target = 2,
    prepare = function()
      return fashion("train")
    end,
    run = function(d)
      local clusters = learn.kmeans(d, { k = 10, start = "random", iterations = 20, threads = 1, seed = 1 })
      assert(clusters.iterations == 20)
      return { note = ("inertia %.4g"):format(clusters.inertia) }
    end,
  },
  {
    name = "Softmax regression, Fashion-MNIST",
    peer = { "learners.py", "logistic", threads = 1, repeats = 1 },
    target = 2.5,
    prepare = function()
      return fashion("train")
    end,
    run = function(d)
      local model = learn.logistic(d, { penalty = 1e-3, threads = 1 })
      local note = ("objective %.5f after %d iterations"):format(model.objective, model.iterations)
      return { met = model.objective <= 0.4526, note = note }
    end,
  },
  {
    name = "SVM, fitting 10,000 images",
    peer = { "learners.py", "svm", threads = 1 },
    target = 1.2,
    prepare = function()
      return fashion("train"):head(10000)
    end,
    run = function(d)
      local model = fit_svm(d)
      return { met = model.converged, note = ("%d support vectors"):format(#model.support) }
    end,
  },
  {
    name = "SVM, predicting 10,000 images",
    peer = { "learners.py", "svm", threads = 1, seconds = "predict_seconds" },
    target = 1,
    prepare = function()
      return { model = fit_svm(fashion("train"):head(10000)), test = fashion("t10k") }
    end,
    run = function(given)
      local accuracy = given.model:score(given.test)
      return { met = accuracy >= 0.866, note = ("accuracy %.4f"):format(accuracy) }
    end,
  },
  {
    name = "PCA, Fashion-MNIST, 50 components",
    peer = { "learners.py", "pca", threads = 1 },
    target = 1,
    prepare = function()
      return fashion("train")
    end,
    run = function(d)
      local explained = 0
      for _, share in ipairs(learn.pca(d, { components = 50, threads = 1 }).explained) do
        explained = explained + share
      end
      return { met = math.abs(explained - 0.8627) < 1e-4, note = ("explains %.5f"):format(explained) }
    end,
  },
  {
    name = "Gaussian mixture, 200,000 rows, 20 rounds",
    peer = { "learners.py", "mixture", threads = 1 },
    target = 7,
    prepare = function()
      return (require("support.classification").datasets(200000, 50000))
    end,
    run = function(d)
      local start = {}
      for row = 1, 10 do
        start[row] = d:row(row)
      end
      local model = learn.mixture(d, { start = start, iterations = 20, tolerance = 0, ridge = 1e-3, threads = 1 })
      local note = ("log-likelihood %.4f"):format(model.log_likelihood)
      return { met = model.log_likelihood >= -21.3578, note = note }
    end,
  },
  {
    name = "Tf-idf and logistic regression, a novel's paragraphs",
    peer = { "learners.py", "tfidf", threads = 1 },
    target = 2,
    prepare = function()
      local novel, rows = require("moonlab.support.files").read(bench.reference("text/war-and-peace.txt")), {}
      for paragraph in novel:sub(4):gsub("\r\n", "\n"):gmatch("(.-)\n\n+") do
        table.insert(rows, { paragraph })
      end
      for number, row in ipairs(rows) do
        row[2] = (number - 1) * 2 // #rows
      end
      return data.table({ columns = { "text", "half" }, rows = rows })
    end,
    run = function(d)
      local model = learn.chain({ learn.words({ tfidf = true }), learn.logistic })(d, { threads = 1 }).model
      return { met = model.objective <= 0.5257, note = ("objective %.5f"):format(model.objective) }
    end,
  },
}
