-- Rules in the worst order for a solver that goes through them again and again.
local function chain(n)
  local rules = { "X0" }
  for i = n, 1, -1 do
    table.insert(rules, ("X%d & X%d => X%d"):format(i - 1, i // 2, i))
  end
  return { rules = rules, query = "X" .. n }
end

local calls = {
  ["logic.cnf"] = function(input) return logic.cnf(input.rules):list() end,
  ["logic.satisfy"] = function(input) return logic.satisfy(input.rules) end,
}
for _, method in ipairs({ "dpll", "resolution", "forward", "backward" }) do
  calls["logic.entails: " .. method] = function(input)
    return tostring(logic.entails(input.rules, input.query, { method = method }))
  end
  calls["logic.entails: table of " .. method] = function(input)
    return logic.entails(input.rules, input.query, { method = method, trace = true }):table()
  end
end

-- Distribution would give 2^n clauses.
local function pairs_of_symbols(n)
  local terms = {}
  for i = 1, n do
    terms[i] = ("(X%d & Y%d)"):format(i, i)
  end
  return table.concat(terms, " | ")
end

local function dimacs(n)
  local folder, lines = require("moonlab.support.files").temporary_folder(), { ("p cnf %d %d"):format(n // 2, n) }
  for i = 1, n do
    lines[i + 1] = ("%d -%d %d 0"):format(math.random(n // 2), math.random(n // 2), math.random(n // 2))
  end
  require("moonlab.support.files").write(folder.path .. "/a.cnf", table.concat(lines, "\n"))
  return folder
end

return {
  { along = "rules", size = 2000, prepare = chain, calls = calls },
  {
    along = "terms",
    size = 5000,
    prepare = pairs_of_symbols,
    calls = {
      ["logic.satisfy: one long sentence"] = function(sentence) return logic.satisfy(sentence) end,
      ["logic.cnf: auxiliary"] = function(sentence) return logic.cnf(sentence, { auxiliary = true }):table() end,
    },
  },
  {
    along = "clauses",
    size = 20000,
    prepare = dimacs,
    calls = {
      ["logic.read_dimacs"] = function(folder) return logic.read_dimacs(folder.path .. "/a.cnf") end,
      ["logic.satisfy: walksat"] = function(folder)
        return logic.satisfy(logic.read_dimacs(folder.path .. "/a.cnf"), { method = "walksat" })
      end,
    },
  },
}
