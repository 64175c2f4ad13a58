-- src/platform is the only C that knows the system.
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local ISO_C = [[assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg
  stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string time uchar wchar wctype]]
local LIBRARIES = [[lua lualib lauxlib blis cairo cairo-pdf expat glib iconv jansson jerror jpeglib png sndfile
  xxhash zip zlib zmq ccadical]]
-- What the hosts need besides.
local HOSTS = {
  ["src/host/console.c"] = "readline/history readline/readline sys/select",
  ["src/web/"] = "emscripten emscripten/emscripten emscripten/heap",
}

local function is_allowed(path, header)
  local allowed = ISO_C .. " " .. LIBRARIES
  for start, headers in pairs(HOSTS) do
    if path:sub(1, #start) == start then
      allowed = allowed .. " " .. headers
    end
  end
  for name in allowed:gmatch("%S+") do
    if header == name .. ".h" then
      return true
    end
  end
  return false
end

local function is_ours(path, header)
  if header:find("^platform/.*/") then
    return false -- the platform's own business
  end
  for _, folder in ipairs({ "src", "bindings", files.folder_of(path) }) do
    if files.kind(folder .. "/" .. header) then
      return true
    end
  end
  return false
end

local function forbidden_headers(path, source)
  local found = {}
  for bracket, header in source:gmatch('#%s*include%s*([<"])([^>"\n]+)') do
    if not (is_allowed(path, header) or (bracket == '"' and is_ours(path, header))) then
      table.insert(found, header)
    end
  end
  return found
end

describe("C outside src/platform", function()
  it("includes only ISO C, the named libraries and moonlab's own headers", function()
    local listing = programs.run({ "find", "src", "bindings", "-name", "*.[ch]" }).output
    local checked = 0
    for path in listing:gmatch("[^\n]+") do
      if not path:find("^src/platform/") and not path:find("/node_modules/") then
        assert.same({}, forbidden_headers(path, files.read(path)), path)
        checked = checked + 1
      end
    end
    assert.is_true(checked > 100)
  end)

  it("would be caught if it did otherwise", function()
    local source = '#include <stdio.h>\n# include <unistd.h>\n#include "sys/select.h"\n#include "core/core.h"\n'
      .. '#include "platform/common/descriptors.h"\n'
    assert.same(
      { "unistd.h", "sys/select.h", "platform/common/descriptors.h" },
      forbidden_headers("src/core/new.c", source)
    )
  end)
end)
