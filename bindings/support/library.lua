-- The ready-made games, problems, worlds and datasets. Each is one file under scripts/, found by its name.
local embedded = require("moonlab.native.embedded")
local options = require("moonlab.support.options")

local M = {}

---@param folder string Under scripts/, such as "games".
---@param ending? string "lua" by default.
---@return string[] names In alphabetical order.
function M.names(folder, ending)
  local names = {}
  for _, path in ipairs(embedded.list("scripts/" .. folder .. "/")) do
    local name = path:sub(#folder + #"scripts//" + 1):match("^([%w_-]+)%." .. (ending or "lua") .. "$")
    if name then
      table.insert(names, name)
    end
  end
  return names
end

---The parameter of a `load`, whose help lists the names.
---@param folder string
---@return moonlab.Parameter
function M.name_parameter(folder)
  return { "name", "string", ('One of "%s".'):format(table.concat(M.names(folder), '", "')) }
end

---Calls the function that a file of the library returns. That function checks its own options.
---@param caller string Such as "minimax.load".
---@param folder string
---@param name string
---@param given? table
---@return any
function M.load(caller, folder, name, given)
  local prefix = "moonlab." .. folder:gsub("/", ".") .. "."
  if type(name) ~= "string" or not package.preload[prefix .. name] then
    options.argument(caller, "the name", name, options.choice(M.names(folder)))
  end
  return require(prefix .. name)(given)
end

return M
