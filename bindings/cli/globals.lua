-- What a script finds in the program and not in stock Lua.
local core = require("moonlab.native.core")
local scripts = require("moonlab.support.scripts")

local M = {}

---A table that fills itself with the module at its first use, so that the program starts at once.
---A function that has a part in the manifest is fetched from that file, and the rest can still wait.
---@param manifest moonlab.Manifest
---@return table
local function on_first_use(manifest)
  local name = "moonlab." .. manifest.name
  local open, fetched = package.preload[name], {}
  local function fetch(key)
    local part = manifest.parts and manifest.parts[key]
    if part and not fetched[key] then
      require(name .. "." .. part)
      fetched[key] = assert(require("moonlab.support.declare").find(manifest.name .. "." .. key)).call
    end
    return fetched[key]
  end
  local function title()
    return "the module " .. manifest.name
  end
  local function fill(module)
    local real = open(name)
    for key, value in next, real do
      rawset(module, key, value)
    end
    return setmetatable(module, { __index = real, __tostring = title })
  end
  return setmetatable({}, {
    __tostring = title,
    __index = function(module, key)
      return fetch(key) or fill(module)[key]
    end,
    __newindex = function(module, key, value)
      fill(module)[key] = value
    end,
    __pairs = function(module)
      return core.pairs(fill(module))
    end,
  })
end

---It is loaded at the first need, and then kept, since a hot loop may test an unset global.
local quotes

---@param globals table
---@param name any
local function read_unset(globals, name)
  quotes = quotes or require("moonlab.explain.quotes")
  quotes.note_unset(name)
  return scripts.missing_global(globals, name)
end

function M.install()
  -- luacheck: ignore 122
  setmetatable(_G, { __index = read_unset })
  _G.print = core.print
  _G.pairs, table.sort, math.random, math.randomseed = core.pairs, core.sort, core.random, core.randomseed
  _ENV.pairs = core.pairs -- The library has globals of its own.
  for _, manifest in ipairs(require("moonlab.manifests")) do
    if manifest.exposed == "global" then
      local module = on_first_use(manifest)
      _G[manifest.name], package.loaded["moonlab." .. manifest.name] = module, module
    end
  end
  _G.moonlab = require("moonlab")
  _G.help = _G.moonlab.help
end

return M
