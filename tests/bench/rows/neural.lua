local bench = require("support.bench")
local data = require("moonlab.data")
local files = require("moonlab.support.files")
local moonlab = require("moonlab")
local neural = require("moonlab.neural")
local options = require("moonlab.support.options")

local conv, dense, dropout, pool = neural.conv, neural.dense, neural.dropout, neural.pool
local MLP = { dense(256, "relu"), dense(128, "relu"), dense(10, "softmax") }
local CNN = { conv(8, 5, "relu"), pool(2), conv(16, 5, "relu"), pool(2), dense(10, "softmax") }

local rows = {}

local function fashion()
  return { train = data.images(bench.fashion("train")), test = data.images(bench.fashion("t10k")) }
end

local function train_on_fashion(sets, settings)
  local started = moonlab.clock()
  local net = neural.train(sets.train, options.merge({ rate = 1e-3, seed = 1 }, settings))
  local seconds = moonlab.clock() - started
  local accuracy = net:score(sets.test)
  return { seconds = seconds, accuracy = accuracy, note = ("accuracy %.1f%%"):format(100 * accuracy) }
end

-- As the peer's: each symbol has four equally likely successors. With the unknown one, there are 80.
local function synthetic_text()
  moonlab.seed(0)
  local successors, symbols = {}, {}
  for symbol = 1, 79 do
    local first = math.random(79)
    successors[symbol] = { first, (first + 19) % 79 + 1, (first + 39) % 79 + 1, symbol % 79 + 1 }
  end
  local symbol = 1
  for i = 1, 100000 do
    symbols[i], symbol = string.char(32 + symbol), successors[symbol][math.random(4)]
  end
  return table.concat(symbols)
end

local function book()
  return files.read(bench.reference("text/war-and-peace.txt"))
end

for threads = 1, 2 do
  local on = threads == 1 and ", 1 thread" or ", 2 threads"
  local function add_epoch(name, peer, target, settings)
    rows[#rows + 1] = {
      name = name .. on,
      peer = { peer[1], peer[2], threads = threads },
      target = target,
      prepare = fashion,
      run = function(sets)
        return train_on_fashion(sets, options.merge(settings, { epochs = 1, threads = threads }))
      end,
    }
  end
  local mlp = { layers = MLP, batch = 128 }
  add_epoch("MLP 784-256-128-10, one epoch", { "nets.py", "mlp" }, ({ 1.3, 1.7 })[threads], mlp)
  add_epoch("CNN, one epoch", { "nets.py", "cnn" }, ({ 2.5, 3 })[threads], { layers = CNN, batch = 64 })
  rows[#rows + 1] = {
    name = "LSTM training" .. on,
    peer = { "nets.py", "lstm", threads = threads },
    target = ({ 1.6, 2 })[threads],
    prepare = synthetic_text,
    run = function(text)
      local settings = { steps = 200, rate = 1e-3, schedule = "constant", clip = 0, seed = 1, threads = threads }
      local history = neural.text(text, settings).history
      return { note = ("loss %.3f"):format(history[#history].loss) }
    end,
  }
  rows[#rows + 1] = {
    name = "Transformer training" .. on,
    peer = { "transformer.py", "train", threads = threads },
    target = ({ 1.2, 1.4 })[threads],
    prepare = book,
    run = function(text)
      local settings = { cell = "transformer", steps = 100, rate = 1e-3, schedule = "constant", clip = 0, seed = 1 }
      local history = neural.text(text, options.merge(settings, { threads = threads })).history
      return { note = ("loss %.3f"):format(history[#history].loss) }
    end,
  }
end

rows[#rows + 1] = {
  name = "XOR, 10,000 steps",
  peer = { "nets.py", "xor", threads = 1 },
  target = 100,
  prepare = function()
    return data.table({ columns = { "a", "b", "xor" }, rows = { { 0, 0, 0 }, { 0, 1, 1 }, { 1, 0, 1 }, { 1, 1, 0 } } })
  end,
  run = function(xor)
    local layers = { dense(4, "tanh"), dense(1, "sigmoid") }
    local net = neural.train(xor, { layers = layers, epochs = 10000, rate = 0.01, seed = 1, threads = 1 })
    return { note = ("loss %.1e"):format(net.history[10000].loss) }
  end,
}

rows[#rows + 1] = {
  name = "LSTM sampling",
  peer = { "nets.py", "lstm-sample", threads = 1 },
  rate = "chars_per_s",
  target = 5,
  prepare = function()
    return neural.text(synthetic_text(), { steps = 0, seed = 1 })
  end,
  run = function(writer)
    return { work = #writer:sample({ length = 5000, seed = 1 }) }
  end,
}

rows[#rows + 1] = {
  name = "Transformer sampling",
  peer = { "transformer.py", "sample", threads = 1 },
  rate = "chars_per_s",
  target = 6,
  prepare = function()
    return neural.text(book(), { cell = "transformer", steps = 0, seed = 1 })
  end,
  run = function(writer)
    return { work = utf8.len(writer:sample({ length = 5120, seed = 1 })) }
  end,
}

local function add_accuracy(name, least, seconds, settings)
  rows[#rows + 1] = {
    name = "Fashion-MNIST, " .. name,
    goal = ("%d%% within %d s"):format(least, seconds),
    long = seconds > 20,
    repeats = 1,
    prepare = fashion,
    run = function(sets)
      local result = train_on_fashion(sets, options.merge(settings, { threads = 2 }))
      result.met = 100 * result.accuracy >= least and result.seconds <= seconds
      return result
    end,
  }
end

add_accuracy("one epoch", 82, 10, { epochs = 1 })
add_accuracy("MLP", 88, 120, { layers = MLP, batch = 128, epochs = 10, schedule = "linear" })
add_accuracy("CNN", 90, 120, {
  layers = {
    conv(16, 5, "relu"), pool(2), conv(32, 5, "relu"), pool(2),
    dropout(0.1), dense(128, "relu"), dense(10, "softmax"),
  },
  batch = 64,
  epochs = 5,
  rate = 3e-3,
  schedule = "linear",
})

local function add_book(name, most_bits, settings)
  rows[#rows + 1] = {
    name = "War and Peace, the last 5% held out, " .. name,
    goal = ("under %g bits a character within 300 s"):format(most_bits),
    long = true,
    repeats = 1,
    prepare = function()
      local whole = book()
      local cut = utf8.offset(whole, utf8.len(whole) * 95 // 100)
      return { train = whole:sub(1, cut - 1), test = whole:sub(cut) }
    end,
    run = function(parts)
      local started = moonlab.clock()
      local writer = neural.text(parts.train, options.merge(settings, { seed = 1, threads = 2 }))
      local seconds, bits = moonlab.clock() - started, writer:bits(parts.test)
      return { seconds = seconds, met = bits < most_bits and seconds <= 300, note = ("%.3f bits"):format(bits) }
    end,
  }
end

-- These two take about the same time.
add_book("LSTM", 2.15, { hidden = 192, steps = 3000 })
add_book("transformer", 2.3, { cell = "transformer", hidden = 96, batch = 16, rate = 0.005, steps = 3700 })

return rows
