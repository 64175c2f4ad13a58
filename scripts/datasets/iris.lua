-- 150 iris flowers of three species, measured in centimetres: R. A. Fisher, 1936. See NOTICE.md.
local data = require("moonlab.data")
local makers = require("moonlab.data.makers")

---@param given? table
---@return moonlab.Dataset
return function(given)
  makers.options("iris", given)
  local text = require("moonlab.native.embedded").read("scripts/datasets/iris.csv")
  return data.parse(text, { header = true, separator = "," })
end
