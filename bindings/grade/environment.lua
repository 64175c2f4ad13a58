-- The globals of a submission. This keeps withheld functions out of reach; seccomp does the confining.
local confine = require("moonlab.native.confine")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local public = require("moonlab.support.modules").globals

local M = {}

local BASICS = [[_VERSION assert collectgarbage error getmetatable ipairs next pairs pcall print rawequal rawget
  rawlen rawset select setmetatable tonumber tostring type warn xpcall]]

-- These run their module's other functions by name, so they go when any of those does.
local WAYS_ROUND = {
  search = { "steps", "compare" },
  minimax = { "player", "play", "match", "tournament" },
  ga = { "compare" },
  rl = { "agent" },
}

---@param library table
---@param wanted? string Names; by default all.
---@return table
local function part_of(library, wanted)
  local part = {}
  if wanted then
    for name in wanted:gmatch("%S+") do
      part[name] = library[name]
    end
  else
    for name, value in core.pairs(library) do
      part[name] = value
    end
  end
  return part
end

---@param name string
---@param rules { withhold: string[], allow: string[] }
---@return table
local function module_for(name, rules)
  local module, withheld = part_of(require(name == "moonlab" and name or "moonlab." .. name)), {}
  for _, entry in ipairs(rules.withhold) do
    local member = entry:match("^" .. name .. "%.(.+)$")
    local lost = entry == name and errors.names(module) or (member and { member, table.unpack(WAYS_ROUND[name] or {}) })
    for _, each in ipairs(lost or {}) do
      withheld[each] = true
    end
  end
  for _, entry in ipairs(rules.allow) do
    withheld[entry:match("^" .. name .. "%.(.+)$") or ""] = nil
  end
  for member in next, withheld do
    module[member] = function()
      errors.raise("%s.%s is withheld in this assignment. Write your own.", name, member)
    end
  end
  return module
end

---@param rules { withhold: string[], allow: string[] }
---@return fun(name: any): table? module
local function modules_under(rules)
  local known, made = { moonlab = true, eliza = true }, {}
  for _, name in ipairs(public) do
    known[name] = true
  end
  local function module_named(name)
    if known[name] and not made[name] then
      made[name] = module_for(name, rules)
      if name == "moonlab" then
        made[name].memory, made[name].threads = nil, nil
        setmetatable(made[name], {
          __index = function(_, key)
            return module_named(key)
          end,
        })
      end
    end
    return made[name]
  end
  return module_named
end

---The rules above are applied with string methods, so a submission gets a copy of the library, and cannot reach the
---real one. What it adds to its copy still works as a method.
---@return table copy
local function own_strings()
  string.dump = nil -- luacheck: ignore 122
  local copy = part_of(string)
  debug.getmetatable("").__metatable = { __index = copy }
  setmetatable(string, { __index = copy })
  return copy
end

---Lua counts no instructions in a finaliser, and counts afresh in each coroutine.
---@param globals table
local function close_free_work(globals)
  globals.setmetatable = confine.set_metatable
  for _, name in ipairs({ "create", "wrap" }) do
    globals.coroutine[name] = function(body)
      confine.charge()
      return coroutine[name](body)
    end
  end
end

---@param setup moonlab.grade.Setup
---@return table globals
---@return fun(path: string, ...: any): any run Runs one of the submission's files.
function M.new(setup)
  local globals, loaded, module_named = part_of(_G, BASICS), {}, modules_under(setup)
  globals._G, globals.string, globals.utf8 = globals, own_strings(), part_of(utf8)
  globals.table, globals.math, globals.coroutine = part_of(table), part_of(math), part_of(coroutine)
  globals.os, globals.debug = part_of(os, "clock time date difftime exit"), part_of(debug, "traceback")
  globals.io = part_of(io, "write flush read lines open stdin stdout stderr type")
  if setup.work then
    close_free_work(globals)
  end

  function globals.load(chunk, name, _, ...)
    if select("#", ...) > 0 then
      return load(chunk, name, "t", ...)
    end
    return load(chunk, name, "t", globals)
  end

  local function run(path, ...)
    -- As loadfile does, pass over a byte-order mark and a #! line.
    local source = setup.files[path]:gsub("^\u{FEFF}", ""):gsub("^#[^\n]*", "")
    local chunk, reason = load(source, "@" .. path, "t", globals)
    return ((chunk or error(reason, 0))(...))
  end

  function globals.require(name)
    name = tostring(name)
    local module = name:find("^moonlab") and module_named(name:match("^moonlab%.(.*)$") or name)
    local path = name:gsub("%.", "/") .. ".lua"
    path = setup.files[path] and path or path:gsub("%.lua$", "/init.lua")
    if module or loaded[name] then
      return module or loaded[name]
    elseif name:find("^moonlab%.games%.[%w_]+$") or name:find("^moonlab%.problems%.search%.[%w_]+$") then
      return (require(name))
    elseif not setup.files[path] then
      errors.raise('module "%s" is not in your submission, and is none of moonlab\'s public ones.', name)
    end
    local returned = run(path, name, path)
    loaded[name] = returned == nil or returned
    return loaded[name]
  end

  setmetatable(globals, {
    __index = function(_, name)
      return module_named(name)
    end,
  })
  return globals, run
end

return M
