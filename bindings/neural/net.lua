-- A net that maps one example to one answer.
local coding = require("moonlab.neural.coding")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local layers = require("moonlab.neural.layer")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")
local training = require("moonlab.neural.training")

local M = {}

---@param loss number
---@param accuracy? number
---@return string
local function figures(loss, accuracy)
  return "loss " .. text.number(loss) .. (accuracy and (", accuracy %.1f%%"):format(100 * accuracy) or "")
end

---@param net moonlab.neural.Net
---@return string
local function report(net)
  local sizes = { layers.shape_text(net.shape) }
  for _, layer in ipairs(net.layers) do
    if not layers.descriptor(layer).keeps_shape then
      table.insert(sizes, layers.shape_text(layer.shape))
    end
  end
  local purpose = net.target and (' for "%s"'):format(net.target) or ""
  local head = ("Net %s%s, %s, "):format(table.concat(sizes, " → "), purpose, text.count(net.size, "weight"))
  return head .. training.report(net, figures)
end

---@class moonlab.neural.Examples
---@field inputs number[][] One list for each example.
---@field targets number[][]|number[] The outputs wanted for each.

---@param caller string
---@param net moonlab.neural.Net
---@param subject moonlab.Dataset|moonlab.neural.Examples
---@param name string
---@return table examples
---@return integer count
local function examples_of(caller, net, subject, name)
  if net.schema then
    local d = options.argument(caller, name, subject, encoding.dataset)
    return coding.examples(net, d --[[@as moonlab.Dataset]]), #d
  elseif encoding.is_dataset(subject) then
    errors.raise("%s: a net from neural.net takes lists of numbers. For a dataset, use neural.train.", caller)
  elseif type(subject) ~= "table" or type(subject.inputs) ~= "table" or type(subject.targets) ~= "table" then
    errors.raise("%s: %s must be { inputs = { ... }, targets = { ... } }.", caller, name)
  elseif #subject.inputs ~= #subject.targets then
    errors.raise("%s: there are %d inputs but %d targets.", caller, #subject.inputs, #subject.targets)
  end
  local examples = {}
  for _, part in ipairs({ "inputs", "targets" }) do
    local floats, shape = {}, part == "inputs" and net.shape or net.layers[#net.layers].shape
    for i = 1, #subject.inputs do
      floats[i] = native.pack(subject[part][i], ("%s: %s[%d]"):format(caller, part, i), layers.size_of(shape))
    end
    examples[part] = table.concat(floats)
  end
  return examples, #subject.inputs
end

---As `examples_of`, with the loss that they are judged by.
---@param caller string
---@param net moonlab.neural.Net
---@param subject moonlab.Dataset|moonlab.neural.Examples
---@param name string
---@return table examples
---@return integer count
local function judged_examples(caller, net, subject, name)
  local examples, count = examples_of(caller, net, subject, name)
  examples.judge = coding.judge(caller, net)
  return examples, count
end

local SETTINGS = options.merge(training.SETTINGS, {
  epochs = options.cap(0, nil, training.LONGEST):describe("By default enough for 1,000 updates, and at least 10."),
  shuffle = options.boolean():describe("False meets the examples in their own order."),
})

M.OPTIONS = options.merge(training.OPTIONS, SETTINGS, {
  validation = options
    .either(options.either(encoding.dataset, options.table()), training.held_out)
    :describe("To judge each epoch by; or a share to hold out.", "moonlab.Dataset|moonlab.neural.Examples|number"),
  loss = options.func():describe(
    "A loss of your own, from tensors of a batch's outputs and targets to the mean loss.",
    "fun(outputs: moonlab.tensor.Tensor, targets: moonlab.tensor.Tensor): moonlab.tensor.Tensor"
  ),
  on_epoch = options
    .func()
    :describe("Return false to stop.", "fun(record: moonlab.neural.Record, net: moonlab.neural.Net): boolean?"),
})
M.OPTIONS.validation.wants = "a dataset, or a share between 0 and 1"

---@param net moonlab.neural.Net
---@param input table
---@return number[] outputs
---@return integer? class
local function forward(net, input)
  if net.maps then
    return native.forward(net.handle, coding.inputs(net, input))
  end
  return native.forward(net.handle, input, net.encoder)
end

---A net with no dataset gives its outputs.
---@param net moonlab.neural.Net
---@param subject table|moonlab.Dataset
---@return any
local function predict(net, subject)
  if type(subject) == "table" then
    local outputs, class = forward(net, subject)
    if not net.schema then
      return outputs
    end
    return coding.answer(net, class or outputs[1])
  end
  local answers = native.predict(net.handle, (examples_of("predict", net, subject, "the argument")), {})
  for i, output in ipairs(answers) do
    answers[i] = coding.answer(net, output)
  end
  return answers
end

---@param net moonlab.neural.Net
---@param subject table|moonlab.Dataset
---@return table
local function probabilities(net, subject)
  if type(subject) == "table" then
    return coding.probabilities(net, (forward(net, subject)))
  end
  local list = native.predict(net.handle, coding.examples(net, subject), { outputs = true })
  for i, outputs in ipairs(list) do
    list[i] = coding.probabilities(net, outputs)
  end
  return list
end

---@param fields table
---@return moonlab.neural.Net
local function restore(fields)
  local encoder = fields.encoder and encoding.restore_encoder(fields.encoder)
  local classes = encoder and encoder.schema.classes
  local net = network.restore(fields, { classes = #(classes or {}), counter = "epoch", settings = SETTINGS })
  net.own_loss = fields.own_loss or nil
  if not encoder then
    return M.new(net)
  end
  store.expect(encoder.schema.target, "the target is lacking")
  M.new(net, encoder, not classes and coding.restore_scale(fields.scale or {}) or nil)
  local inputs, outputs = layers.size_of(net.shape), layers.size_of(net.layers[#net.layers].shape)
  store.expect(inputs == (net.maps and #net.maps or encoder.width), "the columns do not fit the layers")
  store.expect(classes or outputs == 1, "the target does not fit the layers")
  return net
end

---A net from `neural.train`, which takes rows, or from `neural.net`, which takes lists of numbers.
---For `probabilities`, outputs other than softmax are held to 0 to 1, and scaled to add up to 1.
---@class moonlab.neural.Net: moonlab.neural.Network
---@field symbols? string[] What the rows of an embedding stand for.
---@field encoder? moonlab.Encoder Its `names` are those of the inputs.
---@field scale? moonlab.neural.Scale Of a numeric target.
---@field own_loss? function|true A loss of your own; just `true` after loading, as a file holds no code.
---@field maps? string[] For each column, the numbers of its symbols.
local Net = network.define({
  name = "neural.Net",
  report = report,
  predict = predict,
  probabilities = probabilities,
  optional = { encoder = options.table(), scale = options.table(), own_loss = options.boolean() },
  restore = restore,
})

---Makes a network into a net, with the encoding that it is to use.
---@param net any
---@param encoder? moonlab.Encoder
---@param scale? moonlab.neural.Scale
---@return moonlab.neural.Net
function M.new(net, encoder, scale)
  if encoder then
    for name, fact in next, protocol.facts(encoder.schema) do
      net[name] = fact
    end
    net.encoder, net.scale = encoder, scale
    if layers.descriptor(net.layers[1]).reads == "symbols" then
      net.symbols, net.maps = coding.symbols_of("neural.train", encoder.schema)
    end
  end
  return setmetatable(net, Net)
end

local FEWEST_UPDATES, FEWEST_EPOCHS, SMALL_TABLE = 1000, 10, 5000

---The rows to train on and those to judge by. A net's seed always gives the same ones.
---@param caller string
---@param d any
---@param validation any
---@param seed integer
---@return any training
---@return any validation
function M.hold_out(caller, d, validation, seed)
  if type(validation) ~= "number" then
    return d, validation
  elseif not encoding.is_dataset(d) then
    errors.raise("%s: only a dataset can be split. Give the validation examples themselves.", caller)
  end
  return d:split(1 - validation, { seed = seed })
end

---@param caller string
---@param net moonlab.neural.Net
---@param subject moonlab.Dataset|moonlab.neural.Examples
---@param validation? moonlab.Dataset|moonlab.neural.Examples
---@param given table Checked options.
function M.train(caller, net, subject, validation, given)
  if type(given.loss) == "function" then
    net.own_loss = given.loss
  end
  local examples, count = judged_examples(caller, net, subject, "the first argument")
  local run = { caller = caller, kept = SETTINGS, examples = examples }
  local judged
  if validation then
    run.validation, judged = judged_examples(caller, net, validation, "validation")
    if net.schema then
      judged = #run.validation.dataset:complete(net.target)
    end
  end
  if count == 0 or judged == 0 then
    errors.raise("%s: there are no examples to %s.", caller, count == 0 and "learn from" or "validate with")
  end
  local batches = math.ceil(count / (given.batch or net.settings.batch or 32))
  local small = count < SMALL_TABLE and not (net.schema and net.schema.height)
  run.defaults = {
    epochs = math.max(math.ceil(FEWEST_UPDATES / batches), FEWEST_EPOCHS),
    rates = { adam = small and 0.01 or 0.001, sgd = 0.1 },
  }
  run.callback = given.on_epoch and function(record)
    return given.on_epoch(record, net)
  end
  net.data = examples.dataset
  training.run(net, run, given)
end

Net.train = declare.algorithm({
  name = "neural.Net:train",
  help = "Goes on training, and gives the net itself.\n"
    .. "Options that are left out stay as they were, but for validation, limits and the callback.",
  example = [[
local net = neural.net({ inputs = 1, layers = { neural.dense(1) } })
print(net:train({ inputs = { { 1 }, { 2 } }, targets = { 2, 4 } }, { epochs = 500 }))]],
  takes = { { "dataset", "moonlab.Dataset|moonlab.neural.Examples" } },
  arrange = function(net, first, second, third)
    if type(first) == "table" and type(second) == "table" and first[1] ~= nil and second[1] ~= nil then
      return net, { inputs = first, targets = second }, third
    end
    return net, first, second
  end,
  options = M.OPTIONS,
  gives = "moonlab.neural.Net",
  run = function(net, d, given)
    if net.schema then
      options.argument("net:train", "the first argument", d, encoding.dataset)
      d = coding.with_targets("net:train", net, d)
    end
    local subject, validation = M.hold_out("net:train", d, given.validation, given.seed or net.settings.seed)
    M.train("net:train", net, subject, validation, given)
    return net
  end,
})

---Whether this is a list of inputs, and not one input that is written as lists within lists.
---@param net moonlab.neural.Net
---@param subject table
---@return boolean
local function is_batch(net, subject)
  if type(subject[1]) ~= "table" then
    return false
  elseif net.schema and not net.schema.height then
    return true
  end
  local first = subject[1]
  if net.schema and first[1] == nil then
    return true -- a row of a dataset of images
  end
  local is_only_line = #subject == 1 and net.shape[1] == 1 and net.shape[2] > 1 and #first == net.shape[2]
  return not is_only_line and #native.pack(first, "the net's input") == 4 * layers.size_of(net.shape)
end

---@param net moonlab.neural.Net
---@param list table[]
---@return number[][]
local function forward_all(net, list)
  local floats, size = {}, layers.size_of(net.shape)
  for i, input in ipairs(list) do
    floats[i] = native.pack(coding.inputs(net, input), "forward: input " .. i, size)
  end
  return native.predict(net.handle, { inputs = table.concat(floats) }, { outputs = true })
end

---The last layer's outputs for a row, or for a list of numbers. For a list of such, or for a dataset, it gives a list
---of their outputs, which is quicker than a call for each.
---For a tensor of the numbers that its first layer reads, it gives a tensor, through which gradients pass.
---@param input table|moonlab.Dataset|moonlab.tensor.Tensor
---@param given? { training?: boolean, seed?: integer } For a tensor: `training` turns dropout on.
---@return any
function Net:forward(input, given)
  if kinds.of(input) == "tensor.Tensor" then
    return require("moonlab.neural.tensors").forward(self, input --[[@as moonlab.tensor.Tensor]], given)
  elseif encoding.is_dataset(input) then
    local examples = examples_of("forward", self, input --[[@as moonlab.Dataset]], "the argument")
    return native.predict(self.handle, examples, { outputs = true })
  elseif type(input) == "table" and is_batch(self, input) then
    return forward_all(self, input)
  end
  return (forward(self, input --[[@as table]]))
end

---A dataset's rows as the tensor that its first layer reads, for `forward`.
---@param d moonlab.Dataset
---@return moonlab.tensor.Tensor
function Net:encode(d)
  if not self.schema then
    errors.raise("encode: this net was made with no dataset, so it takes a tensor of numbers as it is.")
  end
  options.argument("encode", "the argument", d, encoding.dataset)
  return require("moonlab.neural.tensors").encode(self, d)
end

---Its own weights as tensors that learn, for `tensor.adam`: each layer's matrix, and then its biases, frozen or not.
---@return moonlab.tensor.Tensor[]
function Net:parameters()
  return { table.unpack(require("moonlab.neural.tensors").parameters(self)) }
end

---The mean loss over a dataset or some examples, or the loss of one input with its target.
---@param subject moonlab.Dataset|moonlab.neural.Examples|table
---@param target? any Left out, a row's own.
---@return number
function Net:loss(subject, target)
  if encoding.is_dataset(subject) or (not self.schema and type(subject) == "table" and subject.inputs) then
    local loss = native.judge(self.handle, (judged_examples("loss", self, subject, "the argument")), {})
    return loss or errors.raise("loss: no example has a target.") --[[@as number]]
  end
  return require("moonlab.neural.inside").loss(self, subject --[[@as table]], target)
end

---What each layer gives for one input: flat lists in which channels vary fastest, each with its `shape`.
---Index 0 holds the input as the net sees it.
---@param input table A row, or a list of numbers.
---@return moonlab.neural.Values[]
function Net:activations(input)
  return require("moonlab.neural.inside").activations(self, input)
end

---Where each head of attention looks, for one input. `plot.show` draws it.
---@param input table A row, or a list of numbers.
---@return moonlab.neural.Attention
function Net:attention(input)
  return require("moonlab.neural.inside").attention(self, input)
end

---The slope of one example's loss by every weight, as back-propagation finds it.
---@param input table A row, or a list of numbers.
---@param target? any Left out, the row's own.
---@return moonlab.neural.Gradients
function Net:gradients(input, target)
  return require("moonlab.neural.inside").gradients(self, input, target)
end

Net.check_gradients = declare.call({
  name = "neural.Net:check_gradients",
  help = "Compares back-propagation with the slopes measured by nudging each weight.",
  example = 'print(neural.train(data.load("xor"), { epochs = 1 }):check_gradients(data.load("xor"):row(2)))',
  takes = { { "input", "table", "A row, or a list of numbers." }, { "target?", "any", "Left out, the row's own." } },
  options = { samples = options.integer(1, nil, 50):describe("The most weights to try in each layer.") },
  gives = "moonlab.neural.GradientCheck",
  run = function(net, input, target, given)
    return require("moonlab.neural.inside").check_gradients(net, input, target, given.samples)
  end,
})

return M
