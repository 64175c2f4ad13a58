-- Questions that take several searches: all the models of some sentences, and whether two are equivalent.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.propositional")
local options = require("moonlab.support.options")
local sentences = require("moonlab.logic.propositional.sentences")

local M = {}

---One call by the user. Its searches share its time limit.
---@class moonlab.logic.Job
---@field caller string
---@field seconds? number The time that is left.

---These calls have no status to look at, so a limit raises: it must not pass for an answer.
---@param job moonlab.logic.Job
---@param items any[] As the engine takes them.
---@param first_of_query? integer
---@return moonlab.logic.Model?
local function find_model(job, items, first_of_query)
  local started, found = core.clock(), { stopped = "seconds" }
  if not job.seconds or job.seconds > 0 then
    local settings = { method = native.has_cdcl and "cdcl" or "dpll", seconds = job.seconds }
    found = native.infer(native.gather(items, first_of_query), settings)
    job.seconds = job.seconds and job.seconds - (core.clock() - started)
  end
  if found.stopped == "seconds" then
    errors.raise("%s: the search ran out of seconds before it was finished.", job.caller)
  elseif found.stopped then
    errors.raise("%s: the problem needs more memory than moonlab.memory allows.", job.caller)
  end
  return found.model
end

---A model of `knowledge` in which `query` is false, or nil when it is entailed.
---@param caller string
---@param knowledge userdata
---@param query userdata|string
---@return moonlab.logic.Model?
function M.counterexample(caller, knowledge, query)
  return find_model({ caller = caller }, { knowledge, query }, 2)
end

---@param first any
---@param second any
---@param seconds? number
---@return boolean
---@return moonlab.logic.Model?
function M.equivalent(first, second, seconds)
  local caller = "logic.equivalent"
  local one = sentences.gather(first, { caller = caller, noun = "the first argument" })
  local other = sentences.gather(second, { caller = caller, noun = "the second argument" })
  sentences.refuse_auxiliaries(caller, one)
  sentences.refuse_auxiliaries(caller, other)
  local job = { caller = caller, seconds = seconds }
  local difference = find_model(job, { one, other }, 2) or find_model(job, { other, one }, 2)
  if difference then
    return false, difference
  end
  return true
end

---@param symbol string|integer
---@param value boolean
---@return string
local function literal(symbol, value)
  return (value and "" or "~") .. symbol
end

---Keeps regions, each with one model that has been given out. When a region has another, it is split in two at a
---symbol in which they differ. So each model costs two searches, however many came before.
---@param caller string
---@param given any
---@param seconds? number
---@return fun(): moonlab.logic.Model?
function M.each(caller, given, seconds)
  local job = { caller = caller, seconds = seconds }
  local gathered = sentences.gather(given, { caller = caller })
  local symbols, regions = sentences.symbols(gathered), nil
  local function another_in(region)
    local differences = { "false" }
    for i, symbol in ipairs(symbols) do
      differences[i] = literal(symbol, not region.model[symbol])
    end
    local model = find_model(job, { gathered, region.bounds, table.concat(differences, " | ") })
    if not model then
      return nil
    end
    for _, symbol in ipairs(symbols) do
      if model[symbol] ~= region.model[symbol] then
        local bounds = region.bounds .. "\n"
        region.bounds = bounds .. literal(symbol, region.model[symbol])
        return { bounds = bounds .. literal(symbol, model[symbol]), model = model }
      end
    end
    return nil
  end
  return function()
    local found
    if not regions then
      regions, found = {}, { bounds = "", model = find_model(job, { gathered }) }
    end
    while not found and #regions > 0 do
      found = another_in(regions[#regions])
      if not found then
        table.remove(regions)
      end
    end
    if not (found and found.model) then
      return nil
    end
    table.insert(regions, found)
    return options.merge(found.model)
  end
end

return M
