-- The command line.
local core = require("moonlab.native.core")

---@param ... string The program's name and its arguments.
---@return integer status
return function(...)
  local words = { ... }
  -- luacheck: ignore 122
  _G.pairs, table.sort, math.random, math.randomseed = core.pairs, core.sort, core.random, core.randomseed
  for _, name in ipairs({ "search", "minimax", "neural", "tree", "ga", "data", "learn", "rl", "logic", "plot" }) do
    _G[name] = package.preload["moonlab." .. name] and require("moonlab." .. name)
  end
  _G.moonlab = require("moonlab")
  _G.arg = table.move(words, 1, #words, -1, {})
  local ok, message = xpcall(function()
    if words[2] == "-e" then
      return assert(load(words[3], "=(command line)"))()
    elseif package.preload["moonlab.commands." .. words[2]] then
      os.exit(require("moonlab.commands." .. words[2]).run(table.move(words, 3, #words, 1, {})) or 0, true)
    end
    package.path = (words[2]:match("^(.*)/") or ".") .. "/?.lua;" .. package.path
    return assert(loadfile(words[2]))(table.unpack(words, 3))
  end, debug.traceback)
  if not ok then
    io.stderr:write(tostring(message), "\n")
  end
  return ok and 0 or 1
end
