---Datasets: tables from files or scripts, images, sounds, and small sets that are built in.
---@class moonlab.data
local M = {}

local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")

---A dataset written in Lua.
---@param description moonlab.data.TableOptions
---@return moonlab.Dataset
function M.table(description)
  return require("moonlab.data.table").build(description)
end

---Images from two IDX files, gzipped or not.
---@param images string
---@param labels string
---@return moonlab.Dataset
function M.images(images, labels)
  local pixels <close> = native.file_bytes(images)
  local classes <close> = native.file_bytes(labels)
  local d, fault = native.idx(pixels, classes)
  return d or errors.raise("data.images: %s", fault)
end

return M
