-- What the models of a running text share: the neural one, and that of n-grams.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

local LONGEST_SAMPLE = 10000000

---A text without the line ends and the byte-order mark of any one system.
---@param caller string
---@param name string
---@param text string
---@return string
function M.clean(caller, name, text)
  options.argument(caller, name, text, options.string())
  local length, bad = utf8.len(text)
  if not length or text:find("\0", 1, true) then
    bad = bad or text:find("\0", 1, true)
    local _, lines = text:sub(1, bad):gsub("\n", "")
    errors.raise("%s: %s is not UTF-8: see byte %d, in line %d. Save it as UTF-8.", caller, name, bad, lines + 1)
  end
  text = text:sub(1, 3) == "\u{FEFF}" and text:sub(4) or text
  return text:find("\r", 1, true) and text:gsub("\r\n?", "\n") or text
end

---@param caller string
---@param text string
function M.refuse_file_name(caller, text)
  if #text < 4096 and text:find("^[^\n%z]+%.%a+$") and require("moonlab.support.files").kind(text) == "file" then
    errors.raise('%s: "%s" is the name of a file. Give its text: io.open(name):read("a").', caller, text)
  end
end

---The options of `sample`.
---@param prime moonlab.OptionType
---@param length integer
---@return table<string, moonlab.OptionType>
function M.sampling_options(prime, length)
  return {
    prime = prime:describe("The beginning, which the result includes."),
    length = options.integer(0, LONGEST_SAMPLE, length):describe("How many new items."),
    temperature = options
      .number(0, 1e9, 1)
      :describe("0 always takes the likeliest, and above 1 is wilder than what it learned."),
    seed = options.seed,
  }
end

---@param symbols any[]
---@param probabilities table<any, number>
---@param count? integer 1 by default.
---@return any[] symbols The likeliest first.
function M.likeliest(symbols, probabilities, count)
  local most = options.argument("next", "the count", count or 1, options.integer(1))
  local ranked = table.move(symbols, 1, #symbols, 1, {})
  require("moonlab.native.core").sort(ranked, function(a, b)
    return probabilities[a] > probabilities[b]
  end)
  return table.move(ranked, 1, math.min(most, #ranked), 1, {})
end

return M
