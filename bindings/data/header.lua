-- Judges whether a record names the columns below it, or is a row of them.
local native = require("moonlab.native.data")

local M = {}

local UNLIKELY = 1 / 20

---What the records below a possible header have in one column.
---@class (private) moonlab.data.Survey
---@field numeric boolean Nearly all its cells are numbers.
---@field fractions boolean Some of those have a decimal mark.
---@field recurs boolean The cell on top stands below too.
---@field repetitive boolean It has a few words, many times over.
---@field novelty number The chance that a row of data would bring a new word, such as the one on top.

---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param first integer
---@param place integer
---@return moonlab.data.Survey
local function survey(source, records, first, place)
  local numbers, words, distinct, seen_once = 0, 0, 0, 0
  local fractions, seen = false, {}
  local top, all_digits = records[first][place], true
  for r = first + 1, #records do
    local cell = records[r][place] or ""
    if not source.is_missing[cell] then
      all_digits = all_digits and cell:find("^%d") ~= nil
      if native.is_number(cell) then
        numbers, fractions = numbers + 1, fractions or cell:find("[.,]") ~= nil
      else
        local times = (seen[cell] or 0) + 1
        words, seen[cell] = words + 1, times
        if times == 1 then
          distinct, seen_once = distinct + 1, seen_once + 1
        elseif times == 2 then
          seen_once = seen_once - 1
        end
      end
    end
  end
  local novelty = (seen_once + 1) / (words + 1) -- The Good-Turing estimate.
  if all_digits and words > 0 and not top:find("%d") then
    novelty = 0 -- No row of a column of dates or measures lacks a digit.
  end
  return {
    numeric = numbers > 0 and words <= math.max(1, numbers / 10),
    fractions = fractions,
    recurs = seen[top] ~= nil,
    novelty = novelty,
    repetitive = words >= 20 and distinct <= words / 10,
  }
end

---@param cell string?
---@return boolean
local function is_year(cell)
  return cell ~= nil and (cell:find("^1[89]%d%d$") or cell:find("^2[01]%d%d$")) ~= nil
end

---Whether they are two or more whole numbers in even steps, as the names of columns often are.
---@param numbers string[]
---@return boolean
local function is_series(numbers)
  local step = (tonumber(numbers[2]) or 0) - (tonumber(numbers[1]) or 0)
  for i, cell in ipairs(numbers) do
    if not cell:find("^%d+$") or tonumber(cell) ~= tonumber(numbers[1]) + (i - 1) * step then
      return false
    end
  end
  return #numbers >= 2 and step ~= 0
end

---@param numbers string[]
---@return boolean
local function is_series_of_years(numbers)
  return is_year(numbers[1]) and is_series(numbers) and math.abs(numbers[2] - numbers[1]) <= 10
end

---Whether the record's numbers are years in a row, and what stands below them is mostly not. Two or three of them
---must be evenly and closely spaced, since prices may look like years by chance.
---@param records moonlab.data.Record[]
---@param first integer
---@return boolean
local function has_years_above_values(records, first)
  local names, values, years = {}, 0, 0
  for place, cell in ipairs(records[first]) do
    if native.is_number(cell) then
      if not is_year(cell) or cell == names[#names] then
        return false
      end
      table.insert(names, cell)
      for r = first + 1, #records do
        values = values + (native.is_number(records[r][place] or "") and 1 or 0)
        years = years + (is_year(records[r][place]) and 1 or 0)
      end
    end
  end
  return years < values / 4 and (#names >= 4 or is_series_of_years(names))
end

---@param cell string
---@return boolean
local function needs_quotes(cell)
  return cell:find('[%c",;|]') ~= nil
end

---Whether every cell is quoted though one needs no quotes, while the values below are not quoted so. R, spreadsheets
---and moonlab write a header in this way.
---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param first integer
---@return boolean
local function is_quoted_apart(source, records, first)
  local top = records[first]
  local has_plain_name, is_bare_below, is_plain_quoted_below = false, false, false
  for place, name in ipairs(top) do
    if name ~= "" and not top.quoted[place] then
      return false
    end
    local is_plain_name = not needs_quotes(name) and not source.is_missing[name]
    has_plain_name = has_plain_name or is_plain_name
    for r = first + 1, #records do
      local cell = records[r][place] or ""
      if not source.is_missing[cell] and not records[r].quoted[place] then
        is_bare_below = is_bare_below or is_plain_name
      elseif not source.is_missing[cell] and not needs_quotes(cell) and not cell:find("^['#]") then
        is_plain_quoted_below = true
      end
    end
  end
  -- A worksheet's text is always quoted, and a lone row shows nothing.
  local can_compare = not source.sheet_width and first < #records
  return is_bare_below or has_plain_name and can_compare and not is_plain_quoted_below
end

---Whether an empty corner stands above the labels of the rows: a new word in each, or numbers that count up.
---@param records moonlab.data.Record[]
---@param first integer
---@return boolean
local function has_row_labels(records, first)
  local top, seen = records[first], {}
  if top[1] ~= "" or #top < 2 or first == #records then
    return false
  end
  for place = 2, #top do
    if top[place] == "" or native.is_number(top[place]) and not top[place]:find("^%d+$") then
      return false
    end
  end
  local start = records[first + 1][1] == "0" and 0 or 1
  for r = first + 1, #records do
    local label = records[r][1]
    if label == "" or seen[label] or native.is_number(label) and tonumber(label) ~= start + r - first - 1 then
      return false
    end
    seen[label] = true
  end
  return true
end

---Whether an option calls a column by one of the record's cells.
---@param given moonlab.data.ReadOptions
---@param record moonlab.data.Record
---@return boolean
local function is_referred_to(given, record)
  local dropped = type(given.drop) == "table" and given.drop[1] or given.drop
  local named = given.columns and tostring(given.columns[1]):lower()
  for _, cell in ipairs(record) do
    if cell == given.target or cell == dropped or given.types and given.types[cell] or cell:lower() == named then
      return true
    end
  end
  return false
end

---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param first integer
---@return boolean? is_header Nil when that is in doubt.
---@return boolean? above_numbers Whether it is a header because it has names above numbers.
function M.judge(source, records, first)
  local is_frozen = records[first].line == source.frozen_rows
  if is_frozen or is_quoted_apart(source, records, first) or has_years_above_values(records, first) then
    return true, true
  end
  local names, numbers, fractions, recurs, stands_out, any_number = 0, {}, false, false, false, false
  local novelty = 1
  for place, cell in ipairs(records[first]) do
    local below, is_number = survey(source, records, first, place), native.is_number(cell)
    any_number = any_number or is_number
    if below.numeric and is_number then
      numbers[#numbers + 1], fractions = cell, fractions or below.fractions
    elseif not source.is_missing[cell] then
      names, recurs = names + (below.numeric and 1 or 0), recurs or below.recurs
      novelty = novelty * below.novelty
      stands_out = stands_out or below.repetitive and not below.recurs and not is_number
    end
  end
  local is_unlike_data = novelty <= UNLIKELY or first == #records or is_referred_to(source.given, records[first])
  if #numbers == 0 and (names > 0 or is_unlike_data and not recurs and not any_number) then
    return true, names > 0
  elseif has_row_labels(records, first) and not recurs then
    local are_rows_numbered = native.is_number(records[first + 1][1])
    if is_series(numbers) or are_rows_numbered and (#numbers == 0 or numbers[1] == "0") then
      return true
    end
    return nil
  elseif names > 0 or stands_out or is_series_of_years(numbers) then
    return nil
  elseif fractions and #numbers > 2 and is_series(numbers) then
    return nil
  elseif #numbers > 0 or first == #records then
    return false
  end
  return nil
end

return M
