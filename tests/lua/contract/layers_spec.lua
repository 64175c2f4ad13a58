-- Dependencies point one way: from a module down to those that its manifest names, then to the engines and the core.
local files = require("moonlab.support.files")
local manifests = require("moonlab.manifests")

local function sources_in(folder, found)
  for _, name in ipairs(files.list(folder)) do
    local path = folder .. "/" .. name
    if files.kind(path) == "folder" then
      sources_in(path, found)
    elseif name:find("%.lua$") or name:find("%.[ch]$") then
      found[path] = files.read(path)
    end
  end
  return found
end

-- The folder of bindings/ that holds each native module.
local native_homes = {}
for path in pairs(sources_in("bindings", {})) do
  local name = path:match("([%w_]+)/native/module%.c$")
  if name then
    native_homes[name] = path:match("^bindings/([%w_]+)")
  end
end

-- The folders of bindings/ that a file's code names, leaving out its comments.
local function folders_named(source)
  local named, code = {}, ("\n" .. source):gsub("\n%s*%-%-[^\n]*", "")
  for _, form in ipairs({ 'require%(?%s*"moonlab%.([%w_.]+)', 'mlb_push_library%(L,%s*"moonlab%.([%w_.]+)' }) do
    for name in code:gmatch(form) do
      named[native_homes[name:match("^native%.([%w_]+)")] or name:match("^[%w_]+")] = true
    end
  end
  for folder in code:gmatch('#include "([%w_]+)/[%w_/]*native/') do
    named[folder] = true
  end
  return named
end

-- A list of names that leads back to its first, or nil.
local function cycle_in(uses)
  local finished, path, on_path = {}, {}, {}
  local function visit(name)
    table.insert(path, name)
    if on_path[name] then
      return table.concat(path, " -> ", on_path[name])
    end
    on_path[name] = #path
    for _, used in ipairs(not finished[name] and uses[name] or {}) do
      local cycle = visit(used)
      if cycle then
        return cycle
      end
    end
    finished[name], on_path[name], path[#path] = true, nil, nil
  end
  for name in pairs(uses) do
    local cycle = visit(name)
    if cycle then
      return cycle
    end
  end
end

local function sorted_keys(set)
  local keys = {}
  for key in pairs(set) do
    table.insert(keys, key)
  end
  return keys
end

describe("the modules", function()
  local uses = {}
  for _, manifest in ipairs(manifests) do
    uses[manifest.name] = manifest.uses
  end

  for _, name in ipairs(files.list("bindings")) do
    if files.kind("bindings/" .. name) == "folder" then
      it("use just what their manifests say: " .. name, function()
        local used, declared = {}, {}
        for _, other in ipairs(assert(uses[name], "it has no manifest.lua")) do
          declared[other] = true
        end
        for _, source in pairs(sources_in("bindings/" .. name, {})) do
          for other in pairs(folders_named(source)) do
            used[other] = uses[other] and other ~= name or nil
          end
        end
        assert.same(sorted_keys(declared), sorted_keys(used))
      end)
    end
  end

  it("have no cycle", function()
    assert.equal("b -> c -> b", cycle_in({ a = { "b" }, b = { "c" }, c = { "b" } }))
    assert.is_nil(cycle_in(uses))
  end)
end)

describe("the engines", function()
  local uses, with_lua = {}, {}
  for _, name in ipairs(files.list("src")) do
    local used = {}
    for path, source in pairs(sources_in("src/" .. name, {})) do
      for folder in source:gmatch('#include "([%w_]+)/') do
        used[folder] = folder ~= name or nil
      end
      if source:find("#include <l[ua]+[%a]*%.h>") or source:find('#include "[%w_/]*native/') then
        with_lua[path:match("^src/([%w_]+)")] = true
      end
    end
    uses[name] = sorted_keys(used)
  end

  it("have no cycle above the core and the platform, which are one layer", function()
    assert.same({ "core" }, uses.platform)
    assert.same({ "platform" }, uses.core)
    uses.platform = {}
    assert.is_nil(cycle_in(uses))
  end)

  it("know nothing of Lua, which only the hosts do", function()
    with_lua.host, with_lua.web = nil, nil
    assert.same({}, with_lua)
  end)
end)
