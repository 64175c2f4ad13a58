-- What a master holds for testing its questions: the solution, variants, mistakes and harmless slips.
local files = require("moonlab.support.files")
local options = require("moonlab.support.options")
local refuse = require("moonlab.support.arguments").refuse
local tokens = require("moonlab.grade.tokens")

local M = {}

---@class moonlab.grade.Answer
---@field name string Its path in the master.
---@field source string
---@field diagnoses? string[] For a mistake: words of each name that the questions should give it.

---@class moonlab.grade.Harmless
---@field within? string The name of a function.
---@field code? string A piece of the solution.
---@field slips? string[] In the report's words.
---@field reason string

---@class moonlab.grade.Master
---@field solution string
---@field right moonlab.grade.Answer[] The solution, and then the variants.
---@field mistakes moonlab.grade.Answer[]
---@field harmless moonlab.grade.Harmless[]

---@param path string
---@return string
local function read_program(path)
  local source = tokens.loadable(files.read(path)):gsub("\r\n?", "\n")
  local compiles, reason = load(source, "@" .. path, "t")
  return compiles and source or refuse("%s", reason)
end

---@param folder string
---@param part string
---@return moonlab.grade.Answer[]
local function answers_in(folder, part)
  local answers, path = {}, folder .. "/" .. part
  for _, name in ipairs(files.kind(path) == "folder" and files.list(path) or {}) do
    if name:find("^[^.].*%.lua$") then
      local source, diagnoses = read_program(path .. "/" .. name), {}
      for diagnosis in source:gmatch("%-%- *Diagnosis: *([^\n]*%S)") do
        table.insert(diagnoses, diagnosis)
      end
      table.insert(answers, { name = part .. "/" .. name, source = source, diagnoses = diagnoses })
    end
  end
  return answers
end

local HARMLESS = {
  within = options.string(),
  code = options.string(),
  slips = options.list(options.string()),
  reason = options.string(""),
}

---@param path string
---@return moonlab.grade.Harmless[]
local function read_harmless(path)
  if not files.kind(path) then
    return {}
  end
  local listed, records = require("moonlab.support.scripts").load(path)(), {}
  if type(listed) ~= "table" or (next(listed) and type(listed[1]) ~= "table") then
    refuse('%s must return a list, such as { { code = "a < b", reason = "..." } }.', path)
  end
  for i, given in ipairs(listed) do
    local place = ("%s, entry %d"):format(path, i)
    records[i] = options.check(place, given, HARMLESS)
    if not records[i].reason:find("%w") then
      refuse("%s: give the reason why the slip is harmless.", place)
    elseif (records[i].code or records[i].within or "") == "" then
      refuse("%s: say where the slip is, with code or within.", place)
    end
  end
  return records
end

---@param folder string
---@return moonlab.grade.Master
function M.read(folder)
  if not files.kind(folder .. "/solution.lua") then
    refuse("there is no solution.lua in %s. A check needs the master, with its solution.", folder)
  end
  local solution, right = read_program(folder .. "/solution.lua"), answers_in(folder, "variants")
  table.insert(right, 1, { name = "solution.lua", source = solution })
  local harmless = read_harmless(folder .. "/harmless.lua")
  return { solution = solution, right = right, mistakes = answers_in(folder, "mistakes"), harmless = harmless }
end

---@param source string
---@param code string
---@param slip moonlab.grade.Slip
---@return boolean
local function touches(source, code, slip)
  local first = source:find(code, math.max(1, slip.first - #code + 1), true)
  return first ~= nil and first <= slip.last
end

---@param master moonlab.grade.Master
---@param slip moonlab.grade.Slip
---@return moonlab.grade.Harmless? record The first that covers the slip.
function M.record_for(master, slip)
  for _, record in ipairs(master.harmless) do
    local is_listed = not record.slips
    for _, words in ipairs(record.slips or {}) do
      is_listed = is_listed or words == slip.words
    end
    local is_within = not record.within or (slip.within and slip.within.name) == record.within
    if is_listed and is_within and (not record.code or touches(master.solution, record.code, slip)) then
      return record
    end
  end
  return nil
end

return M
