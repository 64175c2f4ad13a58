local bench = require("support.bench")
local files = require("moonlab.support.files")
local moonlab = require("moonlab")
local tensor = require("moonlab.tensor")

-- As PyTorch starts a linear layer.
local function layer(inputs, outputs)
  local weights = tensor.weights({ inputs, outputs })
  local bound = 1 / math.sqrt(inputs)
  local biases = tensor.uniform(outputs, { low = -bound, high = bound, learn = true })
  return { weights, biases }
end

local function apply(x, weights)
  return x:linear(weights[1], weights[2])
end

local EXAMPLES, BATCH, SMALL_STEPS = 4096, 32, 5000

local function small_examples()
  moonlab.seed(0)
  local states, actions = tensor.normal({ EXAMPLES, 4 }), tensor.integers(EXAMPLES, 2)
  local columns = states:transpose()
  local targets = columns[1] * columns[2] + (2 * actions - 3) * columns[3]
  local batches = { all = { states, actions, targets } }
  for first = 1, EXAMPLES, BATCH do
    local last = first + BATCH - 1
    table.insert(batches, { states:slice(first, last), actions:slice(first, last), targets:slice(first, last) })
  end
  return batches
end

local function train_small(batches)
  moonlab.threads(1)
  local net = { layer(4, 64), layer(64, 64), layer(64, 2) }
  local function loss_of(batch)
    local hidden = apply(apply(batch[1], net[1]):relu(), net[2]):relu()
    return tensor.huber(apply(hidden, net[3]):pick(batch[2]), batch[3])
  end
  local optimizer = tensor.adam(net)
  for step = 0, SMALL_STEPS - 1 do
    loss_of(batches[step % #batches + 1]):backward()
    optimizer:step()
  end
  return { note = ("loss %.4f"):format(loss_of(batches.all):number()) }
end

local BLOCKS, WIDTH, HEADS, HIDDEN, CONTEXT, STEPS = 2, 128, 4, 512, 64, 100

local function book()
  local codes, symbols, count = {}, {}, 0
  for _, code in utf8.codes((files.read(bench.reference("text/war-and-peace.txt")):gsub("\r", ""))) do
    if not codes[code] then
      count = count + 1
      codes[code] = count
    end
    symbols[#symbols + 1] = codes[code]
  end
  return { symbols = tensor.new(symbols), count = count }
end

local function norm()
  return { tensor.ones(WIDTH, { learn = true }), tensor.zeros(WIDTH, { learn = true }) }
end

local function normalise(x, weights)
  return x:layer_norm(weights[1], weights[2])
end

local function apply_block(x, block)
  local y = normalise(x, block.first_norm)
  local settings = { heads = HEADS, causal = true }
  y = tensor.attention(apply(y, block.query), apply(y, block.key), apply(y, block.value), settings)
  x = x + apply(y, block.merge)
  return x + apply(apply(normalise(x, block.second_norm), block.widen):gelu(), block.narrow)
end

local function train_transformer(text, threads)
  moonlab.seed(0)
  moonlab.threads(threads)
  local model = { last_norm = norm(), head = layer(WIDTH, text.count) }
  model.symbols = tensor.normal({ text.count, WIDTH }, { learn = true })
  model.positions = tensor.normal({ CONTEXT, WIDTH }, { learn = true })
  for i = 1, BLOCKS do
    model[i] = { widen = layer(WIDTH, HIDDEN), narrow = layer(HIDDEN, WIDTH) }
    model[i].first_norm, model[i].second_norm = norm(), norm()
    for _, name in ipairs({ "query", "key", "value", "merge" }) do
      model[i][name] = layer(WIDTH, WIDTH)
    end
  end
  local optimizer, last_losses = tensor.adam(model), 0
  for step = 1, STEPS do
    local places = tensor.integers({ BATCH, 1 }, #text.symbols - CONTEXT) + tensor.range(0, CONTEXT - 1)
    local x = model.symbols:take(text.symbols:take(places)) + model.positions
    for _, block in ipairs(model) do
      x = apply_block(x, block)
    end
    local loss = tensor.cross_entropy(apply(normalise(x, model.last_norm), model.head), text.symbols:take(places + 1))
    loss:backward()
    optimizer:step()
    last_losses = last_losses + (step > STEPS - 10 and loss:number() or 0)
  end
  return { note = ("loss %.3f"):format(last_losses / 10) }
end

local rows = {
  {
    name = "A small net by autograd",
    peer = { "transformer.py", "small", threads = 1 },
    target = 10,
    prepare = small_examples,
    run = train_small,
  },
}

for threads = 1, 2 do
  rows[#rows + 1] = {
    name = "A transformer written with tensors" .. (threads == 1 and ", 1 thread" or ", 2 threads"),
    peer = { "transformer.py", "train", threads = threads },
    prepare = book,
    run = function(text)
      return train_transformer(text, threads)
    end,
  }
end

return rows
