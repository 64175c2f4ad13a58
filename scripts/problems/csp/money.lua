-- SEND + MORE = MONEY, or any such sum: each letter is a different digit, and no number begins with 0.
local csp = require("moonlab.csp")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local OPTIONS = { puzzle = options.string("SEND + MORE = MONEY") }
local LONGEST_WORD = 13 -- longer numbers would not add exactly

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local puzzle = options.check('csp.load("money")', given, OPTIONS).puzzle:upper()
  local terms, total = puzzle:gsub("%s*([+=])%s*", "%1"):match("^%s*(%u[%u+]*)==?(%u+)%s*$")
  if not terms or (terms .. "+"):find("++", 1, true) or puzzle:find(("%u"):rep(LONGEST_WORD + 1)) then
    local message = 'csp.load("money"): write the puzzle as "TWO + TWO = FOUR", in words of up to %d letters.'
    errors.raise(message, LONGEST_WORD)
  end

  -- SEND is 1000 S + 100 E + 10 N + D, and so on. With MONEY taken away, it must all come to 0.
  local problem, letters, weights = { variables = {}, domains = {} }, {}, {}
  local function add(word, sign)
    for i = 1, #word do
      local letter = word:sub(i, i)
      if not problem.domains[letter] then
        problem.domains[letter] = csp.range(0, 9)
        table.insert(problem.variables, letter)
      end
      table.insert(letters, letter)
      table.insert(weights, sign * math.tointeger(10 ^ (#word - i)))
    end
    if #word > 1 then
      problem.domains[word:sub(1, 1)] = csp.range(1, 9)
    end
  end
  for word in terms:gmatch("%u+") do
    add(word, 1)
  end
  add(total, -1)

  local written = terms:gsub("%+", " + ") .. " = " .. total
  problem.constraints = {
    csp.different(problem.variables),
    csp.sum(letters, "==", 0, { weights = weights, name = written }),
  }
  function problem.show(digits)
    return written .. "\n" .. written:gsub("%u", digits)
  end
  return problem
end
