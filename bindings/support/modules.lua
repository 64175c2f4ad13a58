-- The public modules. A folder of bindings/ is one when its manifest.lua says so, and no other file lists them.
local manifests = require("moonlab.manifests")

---@class moonlab.Manifest
---@field exposed? "global"|"required" For a module of the manual: a global in the program, or one to `require`.
---@field name? string Its folder, which the build fills in.
---@field for_submissions? boolean A marked submission may use it, though it is no global.
---@field runs_by_name? string[] Functions that run its others by name. Withholding any of those withholds these.
---@field parts? table<string, string> The file that declares each common function, which can be loaded alone.
---@field uses string[] The other folders of bindings/ that it may depend on.

local M = {}

---The modules that the program sets as globals, beside `moonlab` itself.
---@type string[]
M.globals = {}

---Every module that the manual describes, `moonlab` first.
---@type string[]
M.documented = { "moonlab" }

for _, manifest in ipairs(manifests) do
  if manifest.exposed then
    table.insert(M.documented, manifest.name)
  end
  if manifest.exposed == "global" then
    table.insert(M.globals, manifest.name)
  end
end

---@param name string Such as "search".
---@return string name For `require`.
function M.full_name(name)
  return name == "moonlab" and name or "moonlab." .. name
end

return M
