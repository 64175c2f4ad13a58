-- The globals of a submission. This keeps withheld functions out of reach; seccomp does the confining.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local missing_global = require("moonlab.support.scripts").missing_global
local modules = require("moonlab.support.modules")
local tokens = require("moonlab.grade.tokens")

local M = {}

local BASICS = [[_VERSION assert collectgarbage error getmetatable ipairs next pairs pcall rawequal rawget
  rawlen rawset select setmetatable tonumber tostring type xpcall]]

---The manifests of the modules that a submission may use, by name.
---@type table<string, moonlab.Manifest>
M.modules = { moonlab = { uses = {} } }
for _, manifest in ipairs(require("moonlab.manifests")) do
  if manifest.exposed == "global" or manifest.for_submissions then
    M.modules[manifest.name] = manifest
  end
end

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
  local module, withheld = part_of(require(modules.full_name(name))), {}
  for _, entry in ipairs(rules.withhold) do
    local member, lost = entry:match("^" .. name .. "%.(.+)$"), {}
    if entry == name then
      lost = errors.names(module)
    elseif member then
      lost = { member, table.unpack(M.modules[name].runs_by_name or {}) }
    end
    for _, each in ipairs(lost) do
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
  local made = {}
  local function module_named(name)
    if M.modules[name] and not made[name] then
      made[name] = module_for(name, rules)
      if name == "moonlab" then
        made[name].memory, made[name].threads = nil, nil
        made[name].pause, made[name].debug = function() end, nil -- a forgotten breakpoint costs no marks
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
---@return fun() restore
local function own_strings()
  local copy, dump, metatable = part_of(string), string.dump, debug.getmetatable("")
  copy.dump, string.dump = nil, nil -- luacheck: ignore 122
  metatable.__metatable = { __index = copy }
  setmetatable(string, { __index = copy })
  return copy, function()
    setmetatable(string, nil)
    string.dump, metatable.__metatable = dump, nil -- luacheck: ignore 122
  end
end

---@class moonlab.grade.Environment
---@field globals table
---@field run fun(path: string, ...: any): any Runs one of the submission's files.
---@field close fun() Gives the program its own strings back.

---@param files table<string, string> The submission's sources by path.
---@param rules { withhold: string[], allow: string[] }
---@param output moonlab.grade.Output
---@return moonlab.grade.Environment
function M.new(files, rules, output)
  local globals, loaded, module_named = part_of(_G, BASICS), {}, modules_under(rules)
  local strings, restore_strings = own_strings()
  globals._G, globals.string, globals.utf8 = globals, strings, part_of(utf8)
  globals.table, globals.math, globals.coroutine = part_of(table), part_of(math), part_of(coroutine)
  globals.os, globals.debug = part_of(os, "clock time date difftime exit"), part_of(debug, "traceback")
  globals.io = part_of(io, "read lines open stdin type")
  globals.print, globals.warn, globals.io.write = output.print, output.print, output.write
  globals.io.stdout, globals.io.stderr, globals.io.flush = output.file, output.file, output.file.flush

  function globals.load(chunk, name, _, ...)
    if select("#", ...) > 0 then
      return load(chunk, name, "t", ...)
    end
    return load(chunk, name, "t", globals)
  end

  local function run(path, ...)
    local chunk, reason = load(tokens.loadable(files[path]), "@" .. path, "t", globals)
    return ((chunk or error(reason, 0))(...))
  end

  function globals.require(name)
    name = tostring(name)
    local module = name:find("^moonlab") and module_named(name:match("^moonlab%.(.*)$") or name)
    local path = name:gsub("%.", "/") .. ".lua"
    path = files[path] and path or path:gsub("%.lua$", "/init.lua")
    if module or loaded[name] then
      return module or loaded[name]
    elseif name:find("^moonlab%.games%.[%w_]+$") or name:find("^moonlab%.problems%.search%.[%w_]+$") then
      return (require(name))
    elseif not files[path] then
      errors.raise('module "%s" is not in your submission, and is none of moonlab\'s public ones.', name)
    end
    local returned = run(path, name, path)
    loaded[name] = returned == nil or returned
    return loaded[name]
  end

  setmetatable(globals, {
    __index = function(_, name)
      return module_named(name) or missing_global(globals, name)
    end,
  })
  return { globals = globals, run = run, close = restore_strings }
end

return M
