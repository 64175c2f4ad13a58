-- Steps and a learner as one learner. Each step learns from the training rows alone, so nothing leaks into a test.
local answers = require("moonlab.model.answers")
local chains = require("moonlab.learn.chain_model")
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local show = require("moonlab.support.show")

local STEPS = options.custom("a list of steps and then a learner, such as { learn.scale, learn.knn }", function(steps)
  return options.list(options.func()).accepts(steps) and #steps > 0
end, nil, "function[]")

---@param step function
---@param name string
---@return boolean
local function takes(step, name)
  local facts = learner.facts_of(step)
  return facts ~= nil and facts.options[name] ~= nil
end

---What the steps have been told about the rows, which the chain must carry from step to step.
---@param steps function[]
---@return moonlab.model.Carried
local function carried_by(steps)
  local carried = {}
  for _, step in ipairs(steps) do
    local facts = learner.facts_of(step)
    local given = {}
    if facts and facts.name ~= "learn.fill" then -- Its table names columns, and not options.
      given = facts.carried or facts.built_in
    end
    carried.row_weights = given.row_weights or carried.row_weights
    carried.validation = encoding.is_dataset(given.validation) and given.validation or nil
  end
  return carried
end

---Naive Bayes and logistic regression can count words by themselves, so that no column is made for each word.
---@param step? function
---@param last function
---@return function? learner The two as one, if `step` is learn.words and `last` is such a learner.
local function joined_with_words(step, last)
  local words, facts = learner.facts_of(step), learner.facts_of(last)
  if not (words and facts and words.name == "learn.words") then
    return nil
  elseif facts.name == "learn.multinomial" then
    return last(options.merge(words.built_in, { text = true }))
  elseif facts.name == "learn.logistic" and (facts.built_in.scale or "none") == "none" then
    -- Words that are to be scaled need their columns.
    return require("moonlab.learn.text.logistic")(options.merge(words.built_in, facts.built_in))
  end
  return nil
end

---The same work in fewer steps, each of which knows the column of weights.
---@param steps function[]
---@param weights? string
---@return function[]
local function planned(steps, weights)
  local plan, joined = table.move(steps, 1, #steps, 1, {}), joined_with_words(steps[#steps - 1], steps[#steps])
  if joined then
    table.remove(plan)
    plan[#plan] = joined
  end
  for place, step in ipairs(plan) do
    if weights and takes(step, "row_weights") and not carried_by({ step }).row_weights then
      plan[place] = step({ row_weights = weights })
    end
  end
  return plan
end

---The rows that a step learns from. One that takes no weights would take their column for an input, unless it names it.
---@param step function
---@param rows moonlab.Dataset
---@param weights? string
---@return moonlab.Dataset
local function rows_for(step, rows, weights)
  local facts = learner.facts_of(step)
  if weights and facts and not facts.options.row_weights and facts.built_in[weights] == nil then
    return native.find(rows, weights) and rows:drop(weights) or rows
  end
  return rows
end

---Scaling would make a word that one text has weigh as much as the most telling one, and the scores suffer from that.
---@param step function
---@return function step With no scaling, unless it was told otherwise or is a chain.
local function without_scaling(step)
  local facts = learner.facts_of(step)
  if facts and facts.options.scale and not facts.built_in.scale and not facts.carried then
    return step({ scale = "none" })
  end
  return step
end

---@param thing any
---@return string
local function named(thing)
  return kinds.of(thing) or show.brief(thing)
end

---@param made any
---@param place integer
local function check_step(made, place)
  if encoding.is_dataset(made) then
    local advice = "It must give a table with a method transform(d), so that other rows can be changed alike."
    errors.raise("learn.chain: step %d gave a dataset.\n%s", place, advice)
  elseif not protocol.is_step(made) then
    local advice = "A learner comes last. Before it may stand learn.fill, learn.scale, learn.words or learn.pca."
    errors.raise("learn.chain: step %d gave %s, which transforms nothing.\n%s", place, named(made), advice)
  end
end

---@param d moonlab.Dataset
---@param steps function[]
---@param settings { seed?: integer, seconds?: number }
---@return moonlab.learn.Chain
local function train(d, steps, settings)
  local _ <close> = learner.finish_by(core.clock() + (settings.seconds or math.huge))
  local _ <close> = settings.seed and generator.borrow()
  if settings.seed then
    generator.seed(settings.seed)
  end
  local carried, target, learned, text = carried_by(steps), d.target, {}, nil
  local plan, validation = planned(steps, carried.row_weights), carried.validation
  local rows = d:with_target(target) -- named, so that no step takes it for a measurement
  for place = 1, #plan - 1 do
    learned[place] = plan[place](rows_for(plan[place], rows, carried.row_weights))
    check_step(learned[place], place)
    local inputs = native.column_count(rows) - (carried.row_weights and 2 or 1)
    if kinds.of(learned[place]) == "learn.Words" and inputs == 1 then
      plan[place + 1] = without_scaling(plan[place + 1])
    end
    rows = chains.transform_dataset(learned[place], rows)
    if not native.find(rows, target) then
      errors.raise('learn.chain: step %d dropped the target "%s". Its transform must keep that.', place, target)
    end
    rows = rows:with_target(target)
    validation = validation and chains.transform_dataset(learned[place], answers.scorable(validation, target))
    if not text and kinds.of(learned[place]) == "learn.Words" then
      text = learned[place].column
    end
  end
  local last = validation and plan[#plan]({ validation = validation }) or plan[#plan]
  local model = last(rows_for(last, rows, carried.row_weights))
  if not answers.can_predict(model) then
    local advice = "End the chain with a learner, such as learn.logistic."
    errors.raise("learn.chain: its last step gave %s, which predicts nothing.\n%s", named(model), advice)
  end
  local parts = { steps = learned, model = model, columns = d:drop(target).columns, target = target }
  if not text and protocol.is_model(model) and kinds.of(model.words) == "learn.Words" then
    text = model.words.column
  end
  parts.text = text
  if not protocol.is_model(model) or model.task then
    parts.schema = encoding.schema("learn.chain", d:select(target), type(model) == "table" and model.task or nil)
  end
  return chains.new(parts, d)
end

-- These mean the same to every step that takes them.
local FOR_ALL = { identifiers = true, task = true, threads = true }

---@param step function
---@return string? name Such as "pca".
local function short_name(step)
  local facts = learner.facts_of(step)
  return facts and facts.name:match("[%w_]+$")
end

---The steps that an option is for: "k" for the one that takes it, and "knn.k" or "2.k" for that step.
---@param steps function[]
---@param key string
---@return integer[] places
---@return string name
local function owners_of(steps, key)
  local prefix, rest = key:match("^([%w_]+)%.(.+)$")
  local places, known, meanings, last = {}, {}, {}, steps[#steps]
  for place, step in ipairs(steps) do
    local is_meant = takes(step, key)
    if prefix then
      is_meant = prefix == short_name(step) or prefix == tostring(place)
    end
    if is_meant then
      table.insert(places, place)
      table.insert(meanings, ('"%s.%s"'):format(prefix and place or short_name(step), rest or key))
    end
    if learner.is_learner(step) then
      for name in next, learner.facts_of(step).options do
        known[prefix and short_name(step) .. "." .. name or name] = true
      end
    end
  end
  if #places == 2 and short_name(steps[places[1]]) == "words" and short_name(steps[places[2]]) == "multinomial" then
    return { places[1] }, key -- the two become one, so there is no doubt
  elseif (key == "row_weights" and takes(last, key)) or (#places == 0 and not learner.is_learner(last)) then
    return { #steps }, key
  elseif #places == 0 then
    errors.raise('learn.chain: no step has an option "%s". %s', key, errors.suggest(key, errors.names(known)))
  elseif #places > 1 and not FOR_ALL[key] then
    errors.raise('learn.chain: several steps take "%s". Say which: %s.', key, table.concat(meanings, " or "))
  end
  return places, rest or key
end

---@type moonlab.Descriptor
local CHAIN = {
  name = "learn.chain",
  help = "Makes one learner of some steps and a learner. Every step learns from the training rows alone.\n"
    .. 'That learner takes its steps\' options: as "k", or as "knn.k" when several have one of that name.',
  example = 'print(learn.chain{ learn.scale, learn.knn{ k = 3 } }(data.load("iris")))',
  takes = {
    { "dataset", encoding.dataset, "The training rows. Left out, it gives the learner." },
    { "steps", STEPS, "Steps such as `learn.fill`, `learn.scale`, `learn.words` and `learn.pca`, and last a learner." },
  },
  overloads = { "fun(steps: function[]): fun(d: moonlab.Dataset, options?: table): moonlab.learn.Chain" },
  options = { seed = options.seed },
  gives = "moonlab.learn.Chain",
  one_pass = true,
  run = train,
}
local run_chain = declare.algorithm(CHAIN)

---@param steps function[]
---@param own table The chain's own options.
---@param given? table More options, for the chain or for its steps.
---@return function[] steps
---@return table own
local function with_options(steps, own, given)
  steps, own = table.move(steps, 1, #steps, 1, {}), options.merge(own)
  for key, value in core.pairs(options.argument("learn.chain", "the options", given or {}, options.table())) do
    if CHAIN.options[key] or type(key) ~= "string" then
      own[key] = options.check("learn.chain", { [key] = value }, CHAIN.options)[key]
    else
      local places, name = owners_of(steps, key)
      for _, place in ipairs(places) do
        steps[place] = learner.with_options(steps[place], { [name] = value })
      end
    end
  end
  return steps, own
end

---@param steps function[]
---@param own table
---@return function learner
local function configured(steps, own)
  local facts, names = { name = "learn.chain", options = options.merge(CHAIN.options), built_in = own }, {}
  for place, step in ipairs(steps) do
    names[place] = learner.name_of(step) or "your function"
    facts.options = options.merge(facts.options, learner.is_learner(step) and learner.facts_of(step).options or nil)
  end
  facts.title, facts.runs_script = table.concat(names, " → "), learner.any_is_script(steps)
  facts.carried = carried_by(steps)
  return learner.adopt(function(subject, given, ...)
    local d = subject
    if type(subject) == "table" then
      d, given = require("moonlab.model.lists").to_dataset("learn.chain", subject, given, ...)
    end
    if type(d) == "table" and given == nil then
      return configured(with_options(steps, own, d))
    end
    return run_chain(d, with_options(steps, own, given))
  end, facts)
end

function CHAIN.call(first, ...)
  if encoding.is_dataset(first) then
    return run_chain(first, ...)
  end
  return configured(with_options(options.argument("learn.chain", "the steps", first, STEPS), {}, (...)))
end
