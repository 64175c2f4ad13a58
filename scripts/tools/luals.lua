-- A plugin for the Lua language server, which cannot tell by itself where `require "moonlab.NAME"` leads.
-- luacheck: globals ResolveRequire
local file_uri = require("file-uri")

---@param workspace string The project's URI.
---@param name string
---@return string[]? uris
function ResolveRequire(workspace, name)
  local inner = name:match("^moonlab(%.?.*)$")
  if not inner then
    return nil
  end
  for _, form in ipairs({ "%s/bindings%s.lua", "%s/bindings%s/init.lua", "%s/scripts%s.lua" }) do
    local uri = form:format(workspace, (inner:gsub("%.", "/")))
    local file <close> = io.open(file_uri.decode(uri))
    if file then
      return { uri }
    end
  end
  return nil
end
