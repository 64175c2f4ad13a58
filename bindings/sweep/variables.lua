-- The environment variables that an experiment reads, as sources of its results.
local system = require("moonlab.native.system")

local M = {}

-- These say where a run is done, and differ from one node or login to the next.
local OF_THE_PLACE = { "^SLURM", "^MOONLAB_", "^XDG_", "TMP", "SCRATCH" }
for name in ("HOME USER LOGNAME HOST HOSTNAME PATH PWD SHELL TERM NO_COLOR CUDA_VISIBLE_DEVICES"):gmatch("%S+") do
  table.insert(OF_THE_PLACE, "^" .. name .. "$")
end

-- A value may be a secret, which a whole hash of this kind could give away.
local DIGITS_KEPT = 8

---@param variable any
---@return string? name Among the sources. Nil for a variable that does not count.
function M.source_name(variable)
  if type(variable) ~= "string" or not utf8.len(variable) then
    return nil
  end
  for _, pattern in ipairs(OF_THE_PLACE) do
    if variable:find(pattern) then
      return nil
    end
  end
  return "(variable " .. variable .. ")"
end

---@param name string Of a source.
---@return string? variable Nil for a file.
function M.variable_of(name)
  return name:match("^%(variable (.*)%)$")
end

---@param variable string
---@return string
function M.hash(variable)
  local value = os.getenv(variable)
  return value and system.hash(value):sub(1, DIGITS_KEPT) or "unset"
end

return M
