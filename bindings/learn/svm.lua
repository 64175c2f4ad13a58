-- Support vector machines.
local base = require("moonlab.learn.model")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local terms = require("moonlab.learn.terms")
local text = require("moonlab.support.text")

local MACHINES_SHOWN = 15

---@param model moonlab.learn.Svm
---@return string
local function kernel_text(model)
  if model.kernel == "linear" then
    return "a linear kernel"
  end
  local name = model.kernel == "rbf" and "an RBF kernel" or ("a polynomial kernel of degree %d"):format(model.degree)
  return ("%s, gamma %s"):format(name, text.number(model.gamma))
end

---@param model moonlab.learn.Svm
---@return string
local function machines_text(model)
  local rows = {}
  for i = 1, math.min(#model.machines, MACHINES_SHOWN) do
    local machine = model.machines[i]
    rows[i] = { tostring(machine.negative), tostring(machine.positive), machine.margin, #machine.support }
  end
  local more = #model.machines > #rows and ("\n... and %s more"):format(text.number(#model.machines - #rows)) or ""
  return text.table({ "class", "against", "margin", "support vectors" }, rows) .. more
end

---@param model moonlab.learn.Svm
---@return string
local function report(model)
  local lines = {
    ("%s, by %s and c %s: %s of %s"):format(
      model.target,
      kernel_text(model),
      text.number(model.c),
      text.count(#model.support, "support vector"),
      text.count(model._parts.rows, "row")
    ),
  }
  if #model.machines > 1 then
    table.insert(lines, machines_text(model))
  elseif model.margin then
    lines[1] = ("%s, margin %s"):format(lines[1], text.number(model.margin))
  end
  if model.weights then
    local formula = terms.formula(model.intercept, model.encoder.names, model.weights)
    table.insert(lines, ("score of %s = %s"):format(model.machines[1].positive, formula))
  end
  if model.reason == "seconds" then
    table.insert(lines, "The time ran out, so these are not yet the widest margins.")
  elseif model.reason then
    table.insert(lines, "It was still improving when it stopped. Lower c, or give it more iterations.")
  end
  return table.concat(lines, "\n")
end

---The machine that tells two of the classes apart.
---@class moonlab.learn.Machine
---@field negative any The class whose rows should score -1 or less.
---@field positive any The class whose rows should score 1 or more.
---@field margin number The width between those two scores, in the scaled columns or in the kernel's space.
---@field support integer[] Its support vectors, by their numbers in the model's `data`.
---@field multipliers number[] For each, up to c times the row's weight. A row with less lies on the margin.
---@field bias number The score is this, and the sum of multiplier × sign × kernel over the support vectors.
---@field weights? table<string, number> For a linear kernel: the score's weights, in the columns' own units.
---@field intercept? number Its constant, in the same way.

---The support vectors stand class by class.
---@param model moonlab.learn.Svm
---@param parts table
---@return { class: any, first: integer, last: integer }[]
local function groups_of(model, parts)
  local groups, last = {}, 0
  for place, count in ipairs(base.unpack_numbers(parts.counts)) do
    if count >= 0 then
      table.insert(groups, { class = model.classes[place], first = last + 1, last = last + (count // 1 | 0) })
      last = groups[#groups].last
    end
  end
  return groups
end

---@param model moonlab.learn.Svm
---@param parts table
---@return moonlab.learn.Machine[]
local function machines_of(model, parts)
  local groups, machines, support = groups_of(model, parts), {}, parts.support
  local margins, biases = base.unpack_numbers(parts.margins), base.unpack_numbers(parts.biases)
  local coefficients = base.unpack_numbers(parts.coefficients)
  local planes = parts.kernel == "linear" and base.unpack_numbers(parts.points)
  local function add_support(machine, group, opponent)
    local rows, multipliers, before = machine.support, machine.multipliers, (opponent - 1) * #support
    for i = group.first, group.last do
      if coefficients[before + i] ~= 0 then
        rows[#rows + 1], multipliers[#rows + 1] = support[i], math.abs(coefficients[before + i])
      end
    end
  end
  for first = 1, #groups do
    for second = first + 1, #groups do
      local machine = { negative = groups[first].class, positive = groups[second].class }
      machine.support, machine.multipliers = {}, {}
      machine.margin, machine.bias = margins[#machines + 1], biases[#machines + 1]
      add_support(machine, groups[first], second - 1)
      add_support(machine, groups[second], first)
      if planes then
        machine.weights, machine.intercept =
          terms.in_own_units(model.encoder, planes, #machines * model.encoder.width, machine.bias)
      end
      table.insert(machines, machine)
    end
  end
  return machines
end

---@param model moonlab.learn.Svm
---@param parts table
local function describe(model, parts)
  require("moonlab.model.store").expect(parts.sigmoids or model.data, "it lacks the curves of its probabilities")
  model.kernel, model.c, model.gamma, model.degree = parts.kernel, parts.c, parts.gamma, parts.degree
  model.machines, model.support = machines_of(model, parts), table.move(parts.support, 1, #parts.support, 1, {})
  table.sort(model.support)
  if #model.machines == 1 then
    local machine = model.machines[1]
    model.margin, model.weights, model.intercept = machine.margin, machine.weights, machine.intercept
  end
  model.iterations, model.converged, model.reason = parts.iterations, parts.converged, base.reason(parts)
end

---Probabilities take five more fits, which a script that only predicts should not pay for.
---@param model moonlab.learn.Svm
local function calibrate(model)
  if not model._parts.sigmoids then
    local run = options.merge(model._run, { calibrate = true })
    model._parts.sigmoids, model._run = native.svm(model.encoder, model.data, run).sigmoids, nil
  end
end

---A machine for each pair of classes, and their vote. It prints their margins.
---@class moonlab.learn.Svm: moonlab.learn.Model
---@field kernel "rbf"|"linear"|"polynomial"
---@field c number The price of a row inside the margin.
---@field gamma? number The one that was used, unless the kernel is linear.
---@field degree? integer Of a polynomial kernel.
---@field support integer[] The rows that any machine rests on, by their numbers in `data`.
---@field machines moonlab.learn.Machine[] One for each pair of classes.
---@field margin? number With two classes: that of the only machine.
---@field weights? table<string, number> Likewise, for a linear kernel.
---@field intercept? number Likewise.
---@field iterations integer Moves of two multipliers, in all the machines.
---@field converged boolean Whether every machine reached the tolerance.
---@field _run? table Private. How it was trained, until it has its probabilities.
local Svm, new_svm = base.define({
  name = "learn.Svm",
  report = report,
  describe = describe,
  probabilities = function(model, subject)
    calibrate(model)
    return base.probabilities(model, subject)
  end,
  -- The engine spares itself the probabilities when it is not shown their part.
  predict = function(model, subject)
    local parts = model._parts
    if parts.sigmoids then
      parts = options.merge(parts, { sigmoids = false })
    end
    return native.predict(model.encoder, subject, parts)
  end,
  fields = function(model)
    calibrate(model)
    return base.fields(model)
  end,
})

-- A class's score puts the rows in order by itself. That of a softmax means something only beside the other classes'.
Svm._ranks_by_decision = true

---Each class's score for a row, or a list of such tables for a dataset. With two classes it is 0 on the boundary, and 1
---on the class's edge of the margin. With more it is the class's votes, and a fraction that breaks ties.
---@param subject table|moonlab.Dataset
---@return table
function Svm:decision(subject)
  return base.scores(self, subject)
end

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Svm
local function train(d, settings, weights)
  encoding.refuse_amounts("learn.svm", d)
  local schema, training = encoding.schema("learn.svm", d, "classify", settings.identifiers)
  encoding.refuse_only_identifiers("learn.svm", schema)
  if #schema.classes > native.most_svm_classes then
    local wording = "learn.svm: it needs a machine for each pair of classes, so it takes at most %d, and there are %d."
    errors.raise(wording .. " Try learn.logistic.", native.most_svm_classes, #schema.classes)
  end
  local encoder = encoding.encoder(schema, training, { scale = settings.scale })
  local run = options.merge(settings, { iterations = math.min(settings.iterations, math.maxinteger) })
  run.row_weights = weights
  local parts = native.svm(encoder, training, run)
  parts.family, parts.kernel, parts.c, parts.rows = "svm", settings.kernel, settings.c, #training
  parts.gamma, parts.threads = settings.kernel ~= "linear" and parts.gamma or nil, settings.threads
  if settings.kernel == "polynomial" then
    parts.degree, parts.offset = settings.degree, settings.offset
  end
  local model = new_svm(encoder, parts, training)
  model._run = run
  return model
end

learner.declare({
  name = "learn.svm",
  help = "A support vector machine: the boundary with the widest margin, straight or bent by a kernel.",
  example = 'print(learn.svm(data.load("iris"), { kernel = "rbf", c = 10 }))',
  options = {
    kernel = options.choice({ "rbf", "linear", "polynomial" }, "rbf"):describe(
      "How alike two rows are: exp(-gamma |a - b|²), a·b, or (gamma a·b + offset) ^ degree."
    ),
    c = options.number(1e-12, 1e12, 1):describe("The price of a row that is inside the margin, or beyond it."),
    gamma = options
      .number(1e-300, 1e300)
      :describe("A higher one bends the boundary more; 1 / (the features' number × the variance of all their values)."),
    degree = options.integer(1, 100, 3):describe("Of a polynomial kernel."),
    offset = options.number(0, 1e300, 1):describe("Of a polynomial kernel."),
    scale = encoding.scale("standard"),
    tolerance = options.number(1e-9, 1, 1e-3):describe("How far a score may be from what the widest margin needs."),
    iterations = options.cap(1, 10000000):describe("The most moves of two multipliers, for each pair of classes."),
    threads = options.threads,
  },
  gives = "moonlab.learn.Svm",
  weighs = "rows and classes",
  run = train,
})
