-- Writes the C tables of bindings/support/embedded/native/embedded.h.
-- Usage: lua5.4 embed.lua OUTPUT.c PROJECT_FOLDER NATIVE,NAMES FILE...

local output, root, natives = arg[1], arg[2], arg[3]
local paths = table.move(arg, 4, #arg, 1, {})
table.sort(paths)

local escapes = {}
for byte = 0, 255 do
  escapes[string.char(byte)] = ("\\%03o"):format(byte)
end

---@param bytes string
---@return string literal Followed by its size.
local function c_bytes(bytes)
  return ('"%s", %d'):format(bytes:gsub('[%c"\\?\128-\255]', escapes), #bytes)
end

-- Lessons and experiments are programs, which are only read. All other Lua is for `require`.
local PROGRAMS = { lessons = true, experiments = true }

---Both bindings/search/run.lua and scripts/games/nim.lua are named by what follows their first folder.
---@param path string
---@return string? module Such as "moonlab.search.run".
local function module_name(path)
  local inner = path:match("^%a+(/.*)%.lua$")
  if not inner or PROGRAMS[path:match("^scripts/(%a+)")] then
    return nil
  end
  return "moonlab" .. inner:gsub("/init$", ""):gsub("/", ".")
end

---@param symbol string
---@param contents table<string, string> The bytes under each name.
---@return string definition Of an mlb_files.
local function c_files(symbol, contents)
  local rows = {}
  for name in pairs(contents) do
    table.insert(rows, name)
  end
  table.sort(rows)
  for i, name in ipairs(rows) do
    rows[i] = ('{"%s", %s},\n'):format(name, c_bytes(contents[name]))
  end
  return ("const mlb_files %s = {(const mlb_file[]){\n%s}, %d};\n"):format(symbol, table.concat(rows), #rows)
end

local openers, sources, bytecode, source_paths = {}, {}, {}, {}

---@param path string
---@param source string
local function embed(path, source)
  local module = module_name(path)
  sources[path] = source
  if module then
    -- The name marks the library's frames, which errors and tracebacks pass over.
    local chunk = assert(load(source, "=[moonlab]" .. path:match("/.*"), "t"))
    bytecode[module] = string.dump(chunk)
    source_paths[module] = path
    -- Stock Lua finds a module by a C name. One such as "three-piles" has none, and is found through its `load`.
    if module:find("^[%w_.]+$") then
      table.insert(openers, ('OPENER(%s, "%s")'):format(module:gsub("%.", "_"), module))
    end
  end
end

-- The manifests become one module, moonlab.manifests, so that the program starts without reading each.
local manifests = { "local function named(name, manifest) manifest.name = name return manifest end", "return {" }
for _, path in ipairs(paths) do
  local file <close> = assert(io.open(root .. "/" .. path, "rb"))
  local source, folder = file:read("a"), path:match("^bindings/([%w_]+)/manifest%.lua$")
  if folder then
    table.insert(manifests, ("named(%q, (function() %s end)()),"):format(folder, source))
  else
    embed(path, source)
  end
end
embed("bindings/manifests.lua", table.concat(manifests, "\n") .. "\n}")

local out <close> = assert(io.open(output, "w"))
assert(
  out:write(
    '#include "support/embedded/native/embedded.h"\n',
    '#define OPENER(symbol, name) __attribute__((visibility("default"))) ',
    "int luaopen_##symbol(lua_State *L) { return mlb_open_module(L, name); }\n",
    table.concat(openers, "\n"),
    "\n",
    (natives:gsub("([^,]+),?", "int luaopen_moonlab_native_%1(lua_State *L);\n")),
    "const luaL_Reg mlb_native_modules[] = {\n",
    (natives:gsub("([^,]+),?", '{"moonlab.native.%1", luaopen_moonlab_native_%1},\n')),
    "{0}};\n",
    c_files("mlb_sources", sources),
    "#ifdef __wasm__\n",
    c_files("mlb_lua_modules", source_paths),
    "#else\n",
    c_files("mlb_lua_modules", bytecode),
    "#endif\n"
  )
)
