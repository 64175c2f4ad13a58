-- Keeps the result of each analysis in the cache, so that a later run of the script need not repeat it.
-- A kept analysis is right whenever its facts hold, as a build of this process is. Its name only says where to look.
local cache = require("moonlab.compiler.cache")
local core = require("moonlab.native.core")
local embedded = require("moonlab.native.embedded")
local generator = require("moonlab.support.generator")
local message = require("moonlab.process.message")
local system = require("moonlab.native.system")
local world = require("moonlab.compiler.read.world")

local M = {}

-- More facts than this would crowd the builds out of the cache.
local MOST_FACTS = 50000

local compiler_hash

---@return string hash Of the compiler's own source, since another compiler would write other C.
local function hash_of_compiler()
  if not compiler_hash then
    local hashes = { core.version }
    for _, folder in ipairs({ "bindings/compiler/", "src/" }) do
      for _, path in ipairs(embedded.list(folder)) do
        table.insert(hashes, system.hash(embedded.read(path)))
      end
    end
    compiler_hash = system.hash(table.concat(hashes))
  end
  return compiler_hash
end

---@param folder string
---@param order moonlab.compiler.Order
---@return string path
local function path_for(folder, order)
  local samples = {}
  for i, sample in ipairs(order.samples) do
    samples[i] = system.hash(core.key(sample))
  end
  local name = core.key({
    compiler = hash_of_compiler(), is_stock = generator.is_stock(), family = order.family_name, samples = samples,
    expects_gaps = order.expects_gaps, logs = order.logs, mismatches = order.mismatches, earlier = #order.earlier,
  })
  return ("%s/%s.analysis"):format(folder, system.hash(name))
end

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Outcome? outcome With its source, and not yet built. Nil unless its facts hold.
function M.recall(order)
  local folder = cache.folder()
  if not folder then
    return nil
  end
  local path = path_for(folder, order)
  local bytes = cache.read(path)
  local outcome = bytes and message.decode(bytes)[1]
  if outcome and world.match(outcome.facts, order.root) then
    outcome.recalled_from = path
    return outcome
  end
end

---@param order moonlab.compiler.Order
---@param outcome moonlab.compiler.Outcome
function M.keep(order, outcome)
  local folder = cache.folder()
  if folder and outcome.facts.n <= MOST_FACTS * world.FACT_SIZE then
    local kept = {
      facts = outcome.facts, source = outcome.source, parameters = outcome.parameters, suspects = outcome.suspects,
    }
    cache.write(path_for(folder, order), (message.encode(table.pack(kept))))
    cache.prune(folder)
  end
end

return M
