-- An experiment's grid, checked, with the values of --set in place of its own.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local refuse = require("moonlab.support.arguments").refuse
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local RESERVED = { seed = true, folder = true }

local BOOLEANS = { ["true"] = true, ["false"] = false }

local BARE_WORDS = setmetatable({}, {
  __index = function(_, word)
    return word
  end,
})

---The values in `--set name=a,b`: numbers, true, false, "quoted" or plain text, or {tables}.
---@param words string
---@return any[]
local function read_values(words)
  if words:find("[{%[\"']") then
    local ok, values = pcall(load("return {" .. words .. "}", "=--set", "t", BARE_WORDS) or error)
    return ok and values or refuse('--set cannot read %s. Write values such as 0.1,relu,"a b",{4,8}', words)
  end
  local values = {}
  for word in words:gmatch("[^,]+") do
    word = text.trim(word)
    if BOOLEANS[word] ~= nil then
      table.insert(values, BOOLEANS[word])
    else
      table.insert(values, tonumber(word) or word)
    end
  end
  return values
end

---@param experiment moonlab.sweep.Experiment
---@return table<string, true>
local function parameter_names(experiment)
  local known = {}
  local tables = table.move(experiment.configurations, 1, #experiment.configurations, 2, { experiment.grid })
  for _, parameters in ipairs(tables) do
    for name in next, parameters do
      if type(name) ~= "string" or RESERVED[name] then
        refuse(
          "%s cannot name a parameter. Write name = values; p.seed and p.folder are set for you.",
          show.brief(name)
        )
      end
      known[name] = true
    end
  end
  return known
end

---A new parameter is allowed where the script may read it, as in `p.epochs or 5`. Any other would only
---put new labels on the same results.
---@param settings string[]
---@param known table<string, true>
---@param sources moonlab.sweep.Sources
---@return table<string, any[]>
local function read_settings(settings, known, sources)
  local set = {}
  for _, setting in ipairs(settings) do
    local name, words = setting:match("^([^=]+)=(.+)$")
    if not name then
      refuse('--set takes name=value, got "%s".', setting)
    elseif not known[name] and (RESERVED[name] or name == "seeds") then
      refuse('there is no parameter "%s". Use --seeds for the seeds, and --out for the folder.', name)
    elseif not (known[name] or sources:read_field(name)) then
      refuse('there is no parameter "%s". %s', name, errors.suggest(name, errors.names(known)))
    end
    set[name] = set[name] or {}
    for _, value in ipairs(read_values(words)) do
      table.insert(set[name], value)
    end
  end
  return set
end

---@param experiment moonlab.sweep.Experiment
---@param settings string[] From --set.
---@param sources moonlab.sweep.Sources
---@return table<string, any[]|fun(): any>
return function(experiment, settings, sources)
  local grid = options.merge(experiment.grid, read_settings(settings, parameter_names(experiment), sources))
  for name, values in core.pairs(grid) do
    if type(values) == "function" and not experiment.samples then
      refuse("grid.%s is a function, which draws values. Say how many with samples = 20.", name)
    elseif type(values) ~= "function" and not (options.list(options.any()).accepts(values) and #values > 0) then
      refuse("grid.%s must be a list of values, such as { 1, 2 }, got %s.", name, show.brief(values))
    end
  end
  return grid
end
