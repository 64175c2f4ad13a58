-- Genomes, and the operators that suit each kind.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.ga")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---The shape of every candidate of a problem.
---@class moonlab.ga.Genome
---@field kind "bits"|"integers"|"reals"|"permutation"|"symbols"|"programs"
---@field length integer The number of genes, or the most nodes of a program.
---@field low? number|number[] The least value of all genes, or of each.
---@field high? number|number[] The greatest.
---@field alphabet? any[] The symbols.
---@field inputs? string[] Of a program. `low` and `high` then bound its random constants.
---@field functions? string[] Of a program.
---@field constants? number[] Those that are listed.
local Genome = kinds.define("ga.Genome", function(genome)
  if genome.kind == "programs" then
    return ("ga.programs(%s)"):format(show.brief({ inputs = genome.inputs, functions = genome.functions }))
  end
  local arguments = { tostring(genome.length) }
  for _, name in ipairs({ "low", "high", "alphabet" }) do
    if genome[name] then
      table.insert(arguments, show.brief(genome[name]))
    end
  end
  return ("ga.%s(%s)"):format(genome.kind, table.concat(arguments, ", "))
end)

local MAKERS = "ga.bits, ga.integers, ga.reals, ga.permutation, ga.symbols or ga.programs"

M.GENOME = options.custom("made by " .. MAKERS, function(value)
  return getmetatable(value) == Genome
end)

local SPLICES = { "two_point", "one_point", "uniform" }

-- The first of each list is the default.
local OPERATORS = {
  bits = { crossover = SPLICES, mutation = { "flip" } },
  integers = { crossover = SPLICES, mutation = { "creep", "reset" } },
  symbols = { crossover = SPLICES, mutation = { "reset" } },
  reals = {
    crossover = { "mixed", "line", "blend", "arithmetic", "simulated_binary", table.unpack(SPLICES) },
    mutation = { "creep", "gaussian", "polynomial", "reset" },
  },
  permutation = {
    crossover = { "order", "pmx", "edge", "inver_over" },
    mutation = { "inversion", "swap", "insertion", "mixed" },
  },
  programs = { crossover = { "subtree" }, mutation = { "mixed", "subtree", "point", "hoist" } },
}

---The operator to use: the one given, if it suits the genome, or else the genome's default.
---@param caller string
---@param genome moonlab.ga.Genome
---@param role "crossover"|"mutation"
---@param given? string|function
---@return string|function
function M.operator(caller, genome, role, given)
  if type(given) == "function" then
    return given
  end
  local names = OPERATORS[genome.kind][role]
  local name = ("the %s for ga.%s"):format(role, genome.kind)
  return options.argument(caller, name, given or names[1], options.choice(names))
end

---The default chance for each gene: one change a child, or fewer where most changes are large ones.
---@param genome moonlab.ga.Genome
---@return number
function M.mutation_rate(genome)
  if genome.kind == "programs" then
    return 0.3
  end
  local changes = (genome.kind == "reals" or genome.kind == "permutation") and 0.3 or 1
  return math.min(changes / genome.length, 0.5)
end

local LENGTH = options.integer(1, native.most.genes)

---@param kind string
---@param length integer
---@return moonlab.ga.Genome
function M.plain(kind, length)
  return setmetatable({ kind = kind, length = options.argument("ga." .. kind, "the length", length, LENGTH) }, Genome)
end

---@param kind "integers"|"reals"
---@param length integer
---@param low number|number[]
---@param high number|number[]
---@return moonlab.ga.Genome
function M.bounded(kind, length, low, high)
  local caller, genome = "ga." .. kind, M.plain(kind, length)
  local bound = kind == "reals" and options.number() or options.integer()
  local function checked(name, given)
    given = options.argument(caller, name, given, options.either(bound, options.list(bound)))
    if type(given) == "table" and #given ~= genome.length then
      errors.raise("%s: %s lists %s for %s.", caller, name, text.count(#given, "bound"), text.count(length, "gene"))
    end
    return type(given) == "table" and table.move(given, 1, #given, 1, {}) or given
  end
  genome.low, genome.high = checked("low", low), checked("high", high)
  native.check(genome, {})
  return genome
end

---The characters of a string; a list stays as it is.
---@param value any
---@return any
local function listed(value)
  if type(value) ~= "string" then
    return value
  end
  local characters = {}
  for character in value:gmatch(utf8.len(value) and utf8.charpattern or ".") do
    characters[#characters + 1] = character
  end
  return characters
end

---Genes as a list. Bits and symbols may also be written as a string, such as "0110", and a program as a formula.
---@param genome moonlab.ga.Genome
---@param genes any
---@return any
function M.parse(genome, genes)
  if type(genes) ~= "string" then
    return genes
  elseif genome.kind == "programs" then
    return require("moonlab.ga.programs").parse(genome, genes)
  end
  local list = listed(genes)
  if genome.kind ~= "symbols" then
    for i, character in ipairs(list) do
      list[i] = tonumber(character) or character
    end
  end
  return list
end

local ALPHABET = options.custom("a string or a list, with at least one symbol", function(list)
  return options.list(options.any()).accepts(list) and #list > 0
end)

---@param length integer
---@param alphabet string|any[]
---@return moonlab.ga.Genome
function M.symbols(length, alphabet)
  local genome, seen = M.plain("symbols", length), {}
  genome.alphabet = {}
  for _, symbol in ipairs(options.argument("ga.symbols", "the alphabet", listed(alphabet), ALPHABET)) do
    if symbol ~= symbol then
      errors.raise("ga.symbols: the alphabet holds NaN, which equals nothing, not even itself.")
    elseif not seen[symbol] then
      seen[symbol] = true
      table.insert(genome.alphabet, symbol)
    end
  end
  return genome
end

---@param chosen table The checked options of ga.programs.
---@return moonlab.ga.Genome
function M.programs(chosen)
  local nodes, constants = require("moonlab.ga.programs").NODES, chosen.constants
  local genome = { kind = "programs", length = chosen.nodes, inputs = {}, functions = {}, constants = {} }
  local seen = {}
  for i, name in ipairs(chosen.inputs) do
    if seen[name] or not name:find("^[%a_][%w_]*$") or show.keywords[name] then
      errors.raise("ga.programs: each input needs a name of its own, such as x or speed, got %s.", show.brief(name))
    end
    genome.inputs[i], seen[name] = name, true
  end
  for _, name in ipairs(chosen.functions) do
    if not (nodes[name] and nodes[name].arity > 0) then
      local known = options.merge(nodes)
      known.input, known.constant = nil, nil
      -- One sign is as near to another as to any, so that is no clue to what was meant.
      local advice = name:find("%a") and errors.suggest(name, errors.names(known))
        or ("Choose from: %s."):format(table.concat(errors.names(known), ", "))
      errors.raise('ga.programs: there is no function "%s". %s', name, advice)
    elseif not seen["function " .. name] then
      table.insert(genome.functions, name)
    end
    seen["function " .. name] = true
  end
  table.move(constants, 1, #constants, 1, genome.constants)
  genome.low, genome.high = constants.low, constants.high
  native.check(genome, {})
  return setmetatable(genome, Genome)
end

---Turns the engine's numbers for symbols and programs, in an event, into what scripts see.
---@param genome moonlab.ga.Genome
---@param event table
function M.translate_event(genome, event)
  if genome.kind == "programs" then
    event.genes = event.genes and require("moonlab.ga.programs").from_event(genome, event.genes)
  elseif genome.alphabet then
    for i, symbol in ipairs(event.genes or {}) do
      event.genes[i] = genome.alphabet[symbol + 1]
    end
    if event.value then
      event.value = genome.alphabet[event.value + 1]
    end
  end
end

---@param gene any
---@return string
local function gene_text(gene)
  if type(gene) == "string" then
    return gene
  end
  return math.type(gene) == "float" and text.number(gene) or show.brief(gene)
end

---Genes as one line: bits and single characters side by side, anything else with spaces.
---@param genome moonlab.ga.Genome
---@param genes any[]
---@param cuts? integer[] Marked with bars.
---@return string
function M.text(genome, genes, cuts)
  if genome.kind == "programs" then
    return tostring(genes)
  end
  local words, tight = {}, genome.kind == "bits" or genome.kind == "symbols"
  for i, gene in ipairs(genes) do
    words[i] = gene_text(gene)
    tight = tight and text.width(words[i]) == 1
  end
  for bars, cut in ipairs(cuts or {}) do
    table.insert(words, cut + bars, "|")
  end
  return table.concat(words, tight and "" or " ")
end

return M
