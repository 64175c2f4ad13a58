-- One run of training: its options, how it ends, and what it reports.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local layers = require("moonlab.neural.layers")
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

M.LONGEST = (1 << 31) - 1

---An epoch, or a checkpoint of a text or sequence model.
---@class moonlab.neural.Record
---@field epoch? integer Counted over all of the net's training.
---@field step? integer In its place, for a text or sequence model.
---@field loss number The mean over the batches, each as it was met.
---@field accuracy? number The same, when there are classes.
---@field validation_loss? number
---@field validation_accuracy? number
---@field sample? string What a text model wrote at this point.

---The options that a net keeps from one training to the next, which is why they have no defaults of their own.
M.SETTINGS = {
  batch = options.integer(1, M.LONGEST):describe("Examples for each update; 32."),
  optimizer = options.choice({ "adam", "sgd" }):describe('"adam" by default.'),
  rate = options
    .custom("a number above 0", function(rate)
      return type(rate) == "number" and rate > 0 and rate < math.huge
    end)
    :describe("The learning rate.", "number"),
  momentum = layers.SHARE:describe('Of "sgd"; 0.'),
  weight_decay = options.number(0, 1e9):describe("Each update shrinks the weights by this times the rate; 0."),
  clip = options.number(0, 1e38):describe("The greatest length of a gradient; 0 for any."),
  schedule = options
    .choice({ "constant", "linear", "cosine" })
    :describe("The last two lower the rate to 0 over the run."),
  frozen = options
    .list(options.integer(1))
    :describe("The numbers of the layers whose weights stay as they are. `{}` thaws them all."),
  seed = options.seed,
}

M.OPTIONS = options.merge(M.SETTINGS, {
  patience = options
    .cap(1, nil, M.LONGEST)
    :describe("Stop after this many records with no better validation loss, and keep the best weights."),
  threads = options.threads,
})

M.held_out = options.custom("a share between 0 and 1", function(share)
  return type(share) == "number" and share > 0 and share < 1
end, nil, "number")

local STATUSES = { seconds = "limit", interrupted = "interrupted" }

---@param net moonlab.neural.Network
---@param ending? string Why its last training ended.
function M.set_ending(net, ending)
  net.stopped, net.status = ending, STATUSES[ending] or "done"
  net.reason = ending == "seconds" and "seconds" or nil
end

local interrupted

---The net whose training was last cut short by an error, such as Ctrl-C.
---@return moonlab.neural.Network?
function M.interrupted()
  return interrupted
end

---A run of length 0 only made the net, and an endless one had a limit of its own.
---@param length? integer Of the last run.
---@return integer? length For the next.
function M.length_to_keep(length)
  if length == 0 or length == M.LONGEST then
    return nil
  end
  return length
end

---@class moonlab.neural.Run
---@field caller string
---@field kept table<string, moonlab.OptionType> The options that are settings.
---@field defaults table With `rates`, by optimiser.
---@field examples table
---@field validation? table
---@field callback? fun(record: moonlab.neural.Record): boolean?

---@param caller string
---@param net moonlab.neural.Network
---@param numbers integer[]
---@return integer[]? frozen In order, and each once; nil for none.
local function checked_frozen(caller, net, numbers)
  local is_frozen, frozen, learns = {}, {}, false
  for _, number in ipairs(numbers) do
    if number > #net.layers then
      local message = "%s: frozen names layer %d, and the net has %s. net:summary() numbers them."
      errors.raise(message, caller, number, text.count(#net.layers, "layer"))
    end
    is_frozen[number] = true
  end
  for number, layer in ipairs(net.layers) do
    if is_frozen[number] then
      table.insert(frozen, number)
    elseif layer.weights > 0 then
      learns = true
    end
  end
  if frozen[1] and not learns then
    errors.raise("%s: every layer with weights is frozen, so there is nothing to learn.", caller)
  end
  return frozen[1] and frozen or nil
end

---Each setting comes from the options, or else from the last run, or else from the defaults.
---@param net moonlab.neural.Network
---@param run moonlab.neural.Run
---@param given table
---@return table
local function settings_for(net, run, given)
  local before, settings = options.merge(net.settings), {}
  if given.optimizer and given.optimizer ~= before.optimizer then
    before.rate, before.momentum = nil, nil
  end
  before.epochs, before.steps = M.length_to_keep(before.epochs), M.length_to_keep(before.steps)
  local chosen = options.merge(run.defaults, before, given)
  for name in next, run.kept do
    settings[name] = run.kept[name].cap and math.min(chosen[name], M.LONGEST) or chosen[name]
  end
  settings.optimizer, settings.batch = settings.optimizer or "adam", settings.batch or 32
  settings.frozen = checked_frozen(run.caller, net, settings.frozen or {})
  settings.rate = settings.rate or run.defaults.rates[settings.optimizer]
  if settings.momentum and settings.optimizer ~= "sgd" then
    errors.raise('%s: momentum is for optimizer = "sgd". Adam has its own.', run.caller)
  elseif (given.patience or math.huge) < math.huge and not run.validation then
    errors.raise("%s: patience watches the validation loss. Add a validation, such as validation = 0.2.", run.caller)
  end
  return settings
end

local DIVERGED = [[
%s: training diverged at update %s: %s.
The learning rate, %s, is probably too high. Try rate = %s, or limit the gradient with clip = 1.]]

---@param caller string
---@param net moonlab.neural.Network
---@param outcome { steps: integer, loss: number }
---@param rate number
---@param usual number
local function explain_divergence(caller, net, outcome, rate, usual)
  if outcome.steps == 0 and net --[[@as moonlab.neural.Net]].own_loss then
    local advice = "Look for a division by 0, or the log or root of a number that is not above 0."
    errors.raise("%s: your loss overflows, or is not a number, before any learning.\n%s", caller, advice)
  elseif outcome.steps == 0 then
    errors.raise("%s: the loss overflows before any learning. Scale the inputs and the targets down.", caller)
  end
  local evidence = "the weights grew a millionfold"
  if outcome.loss ~= outcome.loss or outcome.loss == math.huge then
    evidence = "the loss is no longer a number"
  elseif outcome.loss > 1e6 then
    evidence = ("the loss has grown to %.3g"):format(outcome.loss)
  end
  local better = ("%g"):format(math.min(rate / 10, usual))
  errors.raise(DIVERGED, caller, text.number(outcome.steps), evidence, ("%g"):format(rate), better)
end

---Trains the net. If that diverges, it raises and leaves the weights as they were.
---@param net moonlab.neural.Network
---@param run moonlab.neural.Run
---@param given table Checked options.
function M.run(net, run, given)
  local settings, records = settings_for(net, run, given), #net.history
  local before = { settings = net.settings, steps = net.steps }
  net.settings, net.best = settings, nil
  local chosen = options.merge(given, settings, { steps_before = net.steps, every = run.defaults.every })
  if chosen.patience == math.huge then
    chosen.patience = nil
  end
  -- The optimiser's memory of a layer that was frozen would be stale.
  chosen.afresh = table.concat(settings.frozen or {}, " ") ~= table.concat(before.settings.frozen or {}, " ")
  local started, outcome = core.clock(), nil
  local _ <close> = errors.on_error(function(error_type)
    if outcome then
      return
    end
    if error_type == "interrupt" or (#net.history > records and error_type ~= "memory") then
      interrupted, net.seconds = net, core.clock() - started
      M.set_ending(net, "interrupted")
      net.steps = math.max(net.steps, #net.history > 0 and net.history[#net.history].step or 0)
    end
    if error_type == "interrupt" then
      io.stderr:write("The net is usable as far as it has learned. neural.interrupted() gives it.\n")
    end
  end)
  outcome = native.train(net.handle, run.examples, run.validation, chosen, net.history, run.callback)
  if outcome.ending == "diverged" then
    while #net.history > records do
      table.remove(net.history)
    end
    net.settings = before.settings
    explain_divergence(run.caller, net, outcome, settings.rate, run.defaults.rates[settings.optimizer])
  end
  net.best, net.steps, net.seconds = outcome.best, before.steps + outcome.steps, core.clock() - started
  M.set_ending(net, outcome.ending)
end

local ENDINGS = {
  patience = "; stopped early",
  seconds = "; stopped by the time limit",
  callback = "; stopped by the callback",
  interrupted = "; interrupted",
}

---A line on how far the net has come.
---@param net moonlab.neural.Network
---@param figures fun(loss: number, accuracy: number?): string
---@return string
function M.report(net, figures)
  local last, record = net.history[#net.history], net.history[net.best or #net.history]
  if not record then
    return net.stopped and ENDINGS[net.stopped] and "in its first epoch" .. ENDINGS[net.stopped] or "not trained"
  end
  local noun = last.step and "step" or "epoch"
  local line = ("after %s%s"):format(text.count(last[noun], noun), ENDINGS[net.stopped] or "")
  if record ~= last then
    line = ("%s, back at %s %s"):format(line, noun, text.number(record[noun]))
  end
  line = ("%s\n  training    %s"):format(line, figures(record.loss, record.accuracy))
  if record.validation_loss then
    line = ("%s\n  validation  %s"):format(line, figures(record.validation_loss, record.validation_accuracy))
  end
  return line
end

return M
