-- The `t` that a question's check is given.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")
local brief = require("moonlab.support.show").brief

local M = {}

---@class moonlab.grade.Failure
---@field detail string It may show the question's inputs.
---@field mistake? string The name of a known one.
---@field summary? string What a hidden question says instead, with no word of its inputs.
local Failure = kinds.define("grade.Failure", function(failure)
  return failure.detail
end)

---@param detail string
---@param mistake? string
---@param summary? string
function M.fail(detail, mistake, summary)
  error(setmetatable({ detail = detail, mistake = mistake, summary = summary }, Failure))
end

local DEEPEST = 200

---The first place where two values differ. It follows `expected`, so no submission can make it long.
---@param actual any
---@param expected any
---@param tolerance number?
---@param depth integer
---@return string? path
---@return any actual
---@return any expected
local function difference(actual, expected, tolerance, depth)
  if type(actual) ~= "table" or type(expected) ~= "table" or rawequal(actual, expected) or depth > DEEPEST then
    local are_numbers = type(actual) == "number" and type(expected) == "number"
    if rawequal(actual, expected) or (tolerance and are_numbers and math.abs(actual - expected) <= tolerance) then
      return nil
    end
    return "", actual, expected
  end
  for _, keys in ipairs({ expected, actual }) do
    for key in core.pairs(keys) do
      if keys == expected or rawget(expected, key) == nil then
        local path, got, wanted = difference(rawget(actual, key), rawget(expected, key), tolerance, depth + 1)
        if path then
          return (type(key) == "string" and "." .. text.cut(key, 40) or "[" .. brief(key) .. "]") .. path, got, wanted
        end
      end
    end
  end
  return nil
end

local HINTS = { hint = options.string(), mistakes = options.table({}), tolerance = options.number(0) }

---@param caller string
---@param given any A hint, or { hint, mistakes, tolerance }.
---@return table
local function hints_in(caller, given)
  return options.check(caller, type(given) == "string" and { hint = given } or given, HINTS)
end

---A mistake is named only when it alone would have given this answer.
---@param lines string[]
---@param actual any
---@param hints table
local function fail_with(lines, actual, hints)
  if hints.hint then
    table.insert(lines, hints.hint)
  end
  local fitting = {}
  for name, wrong_answer in next, hints.mistakes do
    if not difference(actual, wrong_answer, hints.tolerance, 0) then
      table.insert(fitting, name)
    end
  end
  M.fail(table.concat(lines, "\n"), #fitting == 1 and fitting[1] or nil)
end

---@param actual any
---@param expected any
---@param hints table
local function compare(actual, expected, hints)
  local path, got, wanted = difference(actual, expected, hints.tolerance, 0)
  if path then
    local within = hints.tolerance and (" (within %s)"):format(text.number(hints.tolerance)) or ""
    local lines = { "expected: " .. brief(expected) .. within, "actual:   " .. brief(actual) }
    if path ~= "" then
      table.insert(lines, ("first difference, at %s: expected %s, got %s"):format(path, brief(wanted), brief(got)))
    end
    fail_with(lines, actual, hints)
  end
end

local SHOWN_BEFORE, LONGEST_NOTE = 5, 2000

---@param actual any
---@param expected any[]
---@param hints table
local function compare_order(actual, expected, hints)
  if type(actual) ~= "table" then
    return compare(actual, expected, hints)
  end
  for step = 1, math.max(#expected, rawlen(actual)) do
    local got, wanted = rawget(actual, step), expected[step]
    if difference(got, wanted, nil, 0) then
      local before = table.move(expected, math.max(1, step - SHOWN_BEFORE), step - 1, 1, {})
      fail_with({
        ("The order first differs at step %d%s"):format(step, before[1] ~= nil and ", after " .. brief(before) or ""),
        "expected: " .. (wanted == nil and "no more steps" or brief(wanted)),
        "actual:   " .. (got == nil and "no more steps" or brief(got)),
      }, actual, hints)
    end
  end
end

---@alias moonlab.grade.Tier { credit: number, at_least: number?, at_most: number? }

---@param value any
---@param tiers moonlab.grade.Tier[]
---@return number credit Of the best tier that the value meets.
---@return moonlab.grade.Tier? next_tier
local function tier_of(value, tiers)
  local credit, next_tier = 0, nil
  for _, tier in ipairs(tiers) do
    if type(value) == "number" and value >= (tier.at_least or -math.huge) and value <= (tier.at_most or math.huge) then
      credit = math.max(credit, tier.credit)
    end
  end
  for _, tier in ipairs(tiers) do
    if tier.credit > credit and (not next_tier or tier.credit <= next_tier.credit) then
      next_tier = tier
    end
  end
  return credit, next_tier
end

---@class moonlab.grade.Tally
---@field earned? number The share so far, once the check has used credit, part or tiers.
---@field notes string[]
---@field on_failure fun(problem: any) Records a part's failure.

---@param link moonlab.grade.Link
---@param tally moonlab.grade.Tally
---@return table t
function M.new(link, tally)
  local t, SHARE = {}, options.number(0, 1)

  function t.equal(actual, expected, hints)
    compare(actual, expected, hints_in("t.equal", hints))
  end

  function t.near(actual, expected, tolerance, given)
    local hints = hints_in("t.near", given)
    hints.tolerance = options.argument("t.near", "the tolerance", tolerance, options.number(0, nil, 1e-6))
    compare(actual, expected, hints)
  end

  function t.order(actual, expected, hints)
    compare_order(actual, expected, hints_in("t.order", hints))
  end

  function t.fail(message, mistake)
    M.fail(tostring(message or "The check failed."), mistake and tostring(mistake))
  end

  function t.ok(condition, message, mistake)
    if not condition then
      t.fail(message, mistake)
    end
  end

  function t.changed(argument)
    local after = link.changes[argument]
    return after ~= nil and difference(after, argument, nil, 0) and after or nil
  end

  function t.unchanged(argument)
    local after = t.changed(argument)
    if after then
      local detail = "Your function changed a table that it was given.\nbefore: %s\nafter:  %s\n"
        .. "Make a copy with moonlab.copy, and change that."
      M.fail(detail:format(brief(argument), brief(after)), "an argument was changed")
    end
  end

  function t.raises(body, ...)
    local ok, problem = pcall(body, ...)
    if not ok and kinds.of(problem) ~= "grade.RemoteError" then
      error(problem, 0)
    end
    t.ok(not ok, "It should have raised an error.")
    return tostring(problem)
  end

  function t.watch(subject)
    local watched, calls = {}, {}
    for name, field in next, subject do
      watched[name] = field
      if type(field) == "function" then
        calls[name] = {}
        watched[name] = function(first, ...)
          table.insert(calls[name], first ~= nil and first)
          return field(first, ...)
        end
      end
    end
    return watched, calls
  end

  function t.heuristic(problem, heuristic, wanted)
    local tried = { heuristic = heuristic }
    for name, field in next, problem do
      tried[name] = tried[name] or field
    end
    local verdict = require("moonlab.search").check_heuristic(tried, { compile = false })
    wanted = options.argument(
      "t.heuristic",
      "the property",
      wanted,
      options.choice({ "admissible", "consistent" }, "admissible")
    )
    t.ok(verdict.admissible ~= false, verdict, "the heuristic overestimates")
    t.ok(verdict[wanted], verdict, verdict[wanted] == false and "the heuristic is inconsistent" or nil)
  end

  function t.accuracy(model, dataset)
    local right = 0
    for _, row in dataset:rows() do
      local truth = row[dataset.target]
      row[dataset.target] = nil
      right = right + (model:predict(row) == truth and 1 or 0)
    end
    return right / #dataset
  end

  function t.credit(share)
    tally.earned = (tally.earned or 0) + options.argument("t.credit", "the share", share, SHARE)
  end

  function t.part(share, body)
    options.argument("t.part", "the share", share, SHARE)
    t.credit(0)
    local ok, problem = pcall(body)
    if ok then
      t.credit(share)
    else
      tally.on_failure(problem)
    end
    return ok
  end

  function t.tiers(value, tiers, what)
    local best, missed = tier_of(value, tiers)
    t.credit(best)
    local note = ("%s: %s."):format(what or "Yours", type(value) == "number" and text.number(value) or brief(value))
    if missed then
      local side = missed.at_most and "at most" or "at least"
      local bound = text.number(missed.at_most or missed.at_least --[[@as number]])
      note = ("%s For %.0f%% of the points: %s %s."):format(note, 100 * missed.credit, side, bound)
    end
    t.note(note)
  end

  function t.best_of(tries, measure, tiers, what)
    local best = measure()
    for _ = 2, options.argument("t.best_of", "the number of tries", tries, options.integer(1)) do
      local credit, next_tier = tier_of(best, tiers)
      if not next_tier then
        break
      end
      local value = measure()
      if tier_of(value, tiers) > credit then
        best = value
      end
    end
    t.tiers(best, tiers, what)
  end

  function t.note(message)
    table.insert(tally.notes, text.cut(tostring(message), LONGEST_NOTE))
  end

  function t.object(object)
    link:keep_here(object)
    return object
  end

  return setmetatable(t, {
    __index = function(_, name)
      errors.raise("there is no t.%s. %s", name, errors.suggest(name, errors.names(t)))
    end,
  })
end

return M
