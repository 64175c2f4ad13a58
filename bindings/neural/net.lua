-- A net that maps one example to one answer.
local coding = require("moonlab.neural.coding")
local errors = require("moonlab.support.errors")
local inside = require("moonlab.neural.inside")
local layers = require("moonlab.neural.layers")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")
local training = require("moonlab.neural.training")

local M = {}

---@param loss number
---@param accuracy? number
---@return string
local function figures(loss, accuracy)
  return "loss " .. text.number(loss) .. (accuracy and (", accuracy %.1f%%"):format(100 * accuracy) or "")
end

---A net from `neural.train`, which takes rows, or from `neural.net`, which takes lists of numbers.
---@class moonlab.neural.Net: moonlab.neural.Network
---@field task? "classify"|"regress"
---@field target? string The name of the column that it predicts.
---@field classes? any[] In the order of the outputs.
---@field symbols? string[] What the rows of an embedding stand for.
---@field data? moonlab.Dataset What it last trained on, for pictures. A loaded net has none.
---@field schema? moonlab.Schema The columns that it learned from.
---@field encoder? moonlab.Encoder Its `names` are those of the inputs.
---@field scale? moonlab.neural.Scale Of a numeric target.
---@field maps? string[] For each column, the numbers of its symbols.
local Net = network.define("neural.Net", function(net)
  local sizes = { layers.shape_text(net.shape) }
  for _, layer in ipairs(net.layers) do
    sizes[#sizes + 1] = layer.kind ~= "dropout" and layers.shape_text(layer.shape) or nil
  end
  local purpose = net.target and (' for "%s"'):format(net.target) or ""
  local head = ("Net %s%s, %s, "):format(table.concat(sizes, " → "), purpose, text.count(net.size, "weight"))
  return head .. training.report(net, figures)
end)

---Makes a network into a net, with the encoding that it is to use.
---@param net any
---@param encoder? moonlab.Encoder
---@param scale? moonlab.neural.Scale
---@return moonlab.neural.Net
function M.dress(net, encoder, scale)
  if encoder then
    local schema = encoder.schema
    net.encoder, net.schema, net.scale, net.task, net.target = encoder, schema, scale, schema.task, schema.target
    net.classes = schema.task == "classify" and schema.classes or nil
    if net.layers[1].kind == "embedding" then
      net.symbols, net.maps = coding.symbols_of("neural.train", schema)
    end
  end
  return setmetatable(net, Net)
end

---@param net moonlab.neural.Net
---@return table
function Net.fields(net)
  return options.merge(network.fields(net), { encoder = net.encoder and net.encoder:fields(), scale = net.scale })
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
    local d = options.argument(caller, name, subject, models.dataset)
    return coding.examples(net, d --[[@as moonlab.Dataset]]), #d
  elseif models.is_dataset(subject) then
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
      floats[i] = native.pack(subject[part][i], ("%s: %s[%d]"):format(caller, part, i), shape[1] * shape[2] * shape[3])
    end
    examples[part] = table.concat(floats)
  end
  return examples, #subject.inputs
end

---@class moonlab.neural.TrainingOptions: moonlab.neural.Optimising
---@field epochs? integer By default enough for 1,000 updates, and at least 10.
---@field validation? moonlab.Dataset|moonlab.neural.Examples|number To judge each epoch by; or a share to hold out.
---@field shuffle? boolean False meets the examples in their own order.
---@field on_epoch? fun(record: moonlab.neural.Record, net: moonlab.neural.Net): boolean? Return false to stop.

M.SETTINGS = options.merge(training.SETTINGS, {
  epochs = options.integer(0, training.LONGEST),
  shuffle = options.boolean(),
})

M.OPTIONS = options.merge(training.OPTIONS, M.SETTINGS, {
  validation = options.either(options.either(models.dataset, options.table()), training.held_out),
  on_epoch = options.func(),
})
M.OPTIONS.validation.wants = "a dataset, or a share between 0 and 1"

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
  elseif not models.is_dataset(d) then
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
  local examples, count = examples_of(caller, net, subject, "the first argument")
  local run = { caller = caller, kept = M.SETTINGS, examples = examples }
  local judged = 1
  if validation then
    run.validation, judged = examples_of(caller, net, validation, "validation")
    judged = net.schema and #run.validation.dataset:complete(net.target) or judged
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

---Goes on training. Options that are left out stay as they were, but for validation, limits and the callback.
---@param d moonlab.Dataset|moonlab.neural.Examples
---@param given? moonlab.neural.TrainingOptions
---@return moonlab.neural.Net self
function Net:train(d, given)
  local checked = options.check("net:train", given, M.OPTIONS)
  if self.schema then
    d = coding.with_targets("net:train", self, options.argument("net:train", "the first argument", d, models.dataset))
  end
  local subject, validation = M.hold_out("net:train", d, checked.validation, checked.seed or self.settings.seed)
  M.train("net:train", self, subject, validation, checked)
  return self
end

---The last layer's outputs for a row, or for a list of numbers.
---@param input table
---@return number[]
function Net:forward(input)
  return (native.forward(self.handle, coding.inputs(self, input)))
end

---The answer for a row, or a list of the answers for a dataset. A net with no dataset gives its outputs.
---@param subject table|moonlab.Dataset
---@return any
function Net:predict(subject)
  if not models.is_dataset(subject) then
    local outputs, class = native.forward(self.handle, coding.inputs(self, subject --[[@as table]]))
    if not self.schema then
      return outputs
    end
    return coding.answer(self, class or outputs[1])
  end
  local answers = native.predict(self.handle, (examples_of("predict", self, subject, "the argument")), {})
  for i, output in ipairs(answers) do
    answers[i] = coding.answer(self, output)
  end
  return answers
end

---How likely each class is. Outputs other than softmax are held to 0 to 1, and scaled to add up to 1.
---@param row table
---@return table<any, number>
function Net:probabilities(row)
  if not self.classes then
    errors.raise("probabilities: this net gives numbers, not classes. Use predict.")
  end
  local outputs, total, probabilities = self:forward(row), 0, {}
  if #outputs < #self.classes then
    outputs = { 1 - outputs[1], outputs[1] }
  end
  for i, output in ipairs(outputs) do
    outputs[i] = math.min(math.max(output, 0), 1)
    total = total + outputs[i]
  end
  for i, class in ipairs(self.classes) do
    probabilities[class] = total > 0 and outputs[i] / total or 1 / #outputs
  end
  return probabilities
end

---Accuracy, or R² for a numeric target.
---@param d moonlab.Dataset
---@return number
function Net:score(d)
  options.argument("score", "the argument", d, models.dataset)
  local predictions = self:predict(d)
  return models.score(self.schema, d, predictions)
end

---The mean loss over a dataset or some examples, or the loss of one input with its target.
---@param subject moonlab.Dataset|moonlab.neural.Examples|table
---@param target? any Left out, a row's own.
---@return number
function Net:loss(subject, target)
  if models.is_dataset(subject) or (not self.schema and type(subject) == "table" and subject.inputs) then
    local loss = native.judge(self.handle, (examples_of("loss", self, subject, "the argument")), {})
    return loss or errors.raise("loss: no example has a target.") --[[@as number]]
  end
  return inside.loss(self, subject --[[@as table]], target)
end

---What each layer gives for one input: flat lists in which channels vary fastest, each with its `shape`.
---Index 0 holds the input as the net sees it.
---@param input table A row, or a list of numbers.
---@return moonlab.neural.Values[]
function Net:activations(input)
  return inside.activations(self, input)
end

---The slope of one example's loss by every weight, as back-propagation finds it.
---@param input table A row, or a list of numbers.
---@param target? any Left out, the row's own.
---@return moonlab.neural.Gradients
function Net:gradients(input, target)
  return inside.gradients(self, input, target)
end

---Compares back-propagation with the slopes measured by nudging each weight.
---@param input table A row, or a list of numbers.
---@param target? any Left out, the row's own.
---@param given? { samples?: integer } The most weights to try in each layer; 50.
---@return moonlab.neural.GradientCheck
function Net:check_gradients(input, target, given)
  return inside.check_gradients(self, input, target, given)
end

return M
