-- Each job that is shared among threads, large enough to be shared. CI runs this under ThreadSanitizer too.
local files = require("moonlab.support.files")

local function numbers(rows, columns)
  local names = {}
  for i = 1, columns do
    names[i] = "x" .. i
  end
  table.move({ "colour", "class" }, 1, 2, columns + 1, names)
  return data.generate(function(random)
    local row = {}
    for i = 1, columns do
      row[i] = (i < columns or random(10) > 1) and random() or nil
    end
    row[columns + 1], row[columns + 2] = "c" .. random(4), row[1] + row[2] + random() > 1.5 and "high" or "low"
    return row
  end, { rows = rows, columns = names, seed = 1 })
end

describe("threads", function()
  local d, digits = numbers(12000, 8), data.load("digits"):head(512)
  local count = 1

  -- A pool starts its threads at its first shared job, so a new count shows that this job was shared.
  local function agree_on(name, job)
    it("agree with one thread on " .. name, function()
      moonlab.threads(1)
      local alone, before = job(), #files.list("/proc/self/task")
      count = count + 1
      moonlab.threads(count)
      assert.same(alone, job())
      assert.is_true(#files.list("/proc/self/task") >= before + count - 1, "the job was too small to be shared")
    end)
  end

  agree_on("a dense net", function()
    local layers = { neural.dense(256, "relu"), neural.dropout(0.1), neural.dense(10, "softmax") }
    local net = neural.train(digits, { layers = layers, epochs = 1, batch = 128, validation = 0.25, seed = 1 })
    return { net:score(digits), net:layer(3) }
  end)

  agree_on("a convolutional net", function()
    local layers =
      { neural.conv(8, 3, "relu"), neural.conv(16, 3, "relu"), neural.pool(2), neural.dense(10, "softmax") }
    return neural.train(digits, { layers = layers, epochs = 1, batch = 128, seed = 1 }):weights()
  end)

  agree_on("a recurrent net", function()
    local text = ("to be, or not to be: "):rep(100)
    local writer = neural.text(text, { hidden = 48, sequence = 16, batch = 64, steps = 2, seed = 1 })
    return { writer:bits(text:sub(1, 200)), writer:probabilities("to b") }
  end)

  agree_on("CART", function()
    return tree.cart(d, { depth = 8 }):text()
  end)

  agree_on("C4.5", function()
    return tree.c45(d, { min_leaf = 50 }):text()
  end)

  agree_on("a forest", function()
    local forest = tree.forest(d:head(2000), { trees = 8, seed = 1 })
    return { forest.oob_score, forest:predict(d) }
  end)

  agree_on("k-means", function()
    return learn.kmeans(d, { k = 8, restarts = 1, iterations = 5, seed = 1 }).sizes
  end)

  agree_on("a compiled fitness", function()
    return ga.evolve(ga.load("rastrigin", { size = 500 }), { generations = 5, compile = true, seed = 1 }).history
  end)

  agree_on("a compiled fitness that draws random numbers, and sets and runs a net", function()
    local net = neural.net({ inputs = 2, layers = { neural.dense(2, "tanh"), neural.dense(1) }, seed = 1 })
    local function fitness(genes)
      net:set_weights(genes)
      local total = 0
      for _ = 1, 100 do
        total = total + net:forward({ math.random(), 1 })[1]
      end
      return total
    end
    local problem = { genome = ga.reals(9, -1, 1), fitness = fitness }
    return ga.evolve(problem, { generations = 5, compile = true, seed = 1 }).history
  end)

  agree_on("neighbours", function()
    return learn.knn(d:head(2000), { k = 3 }):predict(d:head(1000))
  end)
end)
