-- Attention, built from tensors
local lesson = require("moonlab.lesson")

moonlab.seed(1)

lesson.step("A soft lookup")
local keys = tensor.new({ { 1, 0 }, { 0, 1 }, { -1, 0 } })
local values = tensor.new({ 10, 20, 30 })
local query = tensor.new({ 2, 1 })
lesson.say(
  [[A table gives the value whose key equals your query. Attention gives a mix of all the values, with most of those
  whose keys are like the query. The keys here are (1, 0), (0, 1) and (−1, 0), and the query is (2, 1).]]
)
local scores = keys:matmul(query)
lesson.ask({
  question = "A key's score is its dot product with the query. What is that of the third key?",
  answer = scores:get(3),
  why = "It is −1 × 2 + 0 × 1. That key points away from the query.",
})
local shares, rows = scores:softmax(), {}
for i = 1, 3 do
  rows[i] = { tostring(keys[i]), scores:get(i), shares:get(i), values:get(i) }
end
lesson.table({ "key", "score", "share", "value" }, rows)
lesson.say(
  [[Softmax turns the scores into shares that add up to 1, and the mix is {}. A small change in the query makes a
  small change in the mix. So attention has a gradient, and where to look can be learned.]],
  shares:matmul(values):number()
)

lesson.step("All the queries at once")
local function shares_of(q, k)
  return (q:matmul(k:transpose()) / math.sqrt(k.shape[#k.shape])):softmax()
end
local x = tensor.normal({ 5, 8 })
lesson.say(
  [[In a sequence, each position has a query, a key and a value. One matrix product gives every score. Dividing by
  the root of the width keeps wide vectors from giving all to one key.]]
)
lesson.ask({
  question = "There are 5 positions, and each query and key has 8 numbers. How many scores are there?",
  answer = shares_of(x, x).size,
  why = "Each query meets each key. A text of twice the length costs four times as much.",
})
local difference = (shares_of(x, x):matmul(x) - tensor.attention(x, x, x)):abs():max()
lesson.say("That line of Lua {} tensor.attention.", difference:number() < 1e-5 and "agrees with" or "differs from")

lesson.step("Learning where to look")
local LENGTH, SYMBOLS, WIDTH = 6, 9, 16
local backwards = tensor.range(LENGTH, 1, { step = -1 })

local function shares_and_scores(net, sequences)
  local vectors = net.symbols:take(sequences) + (net.positions or 0)
  local looks = shares_of(vectors:matmul(net.query), vectors:matmul(net.key))
  return looks, looks:matmul(vectors:matmul(net.value)):matmul(net.output)
end

-- Gives the net, and the percentage of the symbols that it gets right in new sequences.
local function trained(with_positions)
  local net = { symbols = tensor.normal({ SYMBOLS, WIDTH }, { learn = true }) }
  if with_positions then
    net.positions = tensor.normal({ LENGTH, WIDTH }, { learn = true })
  end
  for _, name in ipairs({ "query", "key", "value" }) do
    net[name] = tensor.weights({ WIDTH, WIDTH })
  end
  net.output = tensor.weights({ WIDTH, SYMBOLS })
  local optimizer = tensor.adam(net, { rate = 0.01 })
  for _ = 1, 400 do
    local sequences = tensor.integers({ 32, LENGTH }, SYMBOLS)
    local _, guesses = shares_and_scores(net, sequences)
    tensor.cross_entropy(guesses, sequences:take(backwards, 2)):backward()
    optimizer:step()
  end
  local sequences = tensor.integers({ 500, LENGTH }, SYMBOLS)
  local _, guesses = shares_and_scores(net, sequences)
  return net, 100 * guesses:argmax(3):equal(sequences:take(backwards, 2)):mean():number()
end

lesson.say(
  [[The task is to write six digits backwards. Each digit and each position has a learned vector, and the two are
  added. Three learned matrices turn that sum into a query, a key and a value.]]
)
local net, right = trained(true)
local looks, guesses = shares_and_scores(net, tensor.new({ 3, 1, 4, 1, 5, 9 }))
lesson.say("After 400 steps it gets {}% right. It turns 3, 1, 4, 1, 5, 9 into {}.", right, tostring(guesses:argmax(2)))
local percentages = looks:list()
for _, row in ipairs(percentages) do
  for i, share in ipairs(row) do
    row[i] = math.floor(100 * share + 0.5)
  end
end
lesson.show(plot.heatmap(percentages))
lesson.say("Each row is one position's shares, in percent. Nobody told the first to look at the last.")

lesson.step("Attention knows no order")
lesson.ask({
  question = "Without the vectors of the positions, can it still learn the task?",
  choices = { "yes", "no" },
  answer = "no",
  why = "A mix is the same in any order, so it sees only which digits there are.",
})
lesson.say("It then gets {}% right.", select(2, trained(false)))

lesson.step("No looking ahead")
local places = tensor.range(1, 4)
local later = places:greater(places:reshape({ 4, 1 }))
lesson.say(
  [[A model of text guesses each next symbol, so it must not see later ones. Their scores are set to minus infinity,
  which softmax turns into 0. This is causal attention. With all other scores equal, the shares are:]]
)
lesson.print(tensor.where(later, -math.huge, 0):softmax())
lesson.say(
  [[A transformer's block runs several such heads side by side, and then a small net at each position. Both have a
  residual connection and a normalisation. neural.text(text, { cell = "transformer" }) trains a stack of them.]]
)
