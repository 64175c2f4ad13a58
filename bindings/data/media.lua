-- Images and sounds, from IDX files and from folders.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local native = require("moonlab.native.data")

local M = {}

local DEEPEST = 8
-- Not all of these can be read. Those that cannot are refused by name, so that no example is lost unnoticed.
local PICTURE_ENDINGS = { "png", "jpg", "jpeg", "jfif", "bmp", "gif", "webp", "tif", "tiff", "heic", "avif" }
local SOUND_ENDINGS = { "wav", "flac", "ogg", "aif", "aiff", "au", "opus", "mp3", "m4a" }
local PARTS = {
  train = true, training = true, test = true, testing = true, val = true, valid = true, validation = true,
}

---Leaves out hidden files, and the __MACOSX folder that a zip file may bring.
---@param folder string
---@param endings table<string, boolean>
---@return string[] files Below the folder.
local function find_files(folder, endings)
  local found = {}
  local function look(below, depth)
    for _, name in ipairs(files.list(folder .. "/" .. below)) do
      local is_hidden = name:find("^%.") or name == "__MACOSX"
      local kind = not is_hidden and files.kind(folder .. "/" .. below .. name)
      if kind == "folder" and depth == DEEPEST then
        errors.raise("%s holds folders over %d deep, or a link to itself.", folder, DEEPEST)
      elseif kind == "folder" then
        look(below .. name .. "/", depth + 1)
      elseif kind == "file" and endings[name:lower():match("%.(%w+)$")] then
        found[#found + 1] = below .. name
      end
    end
  end
  look("", 0)
  return found
end

---@param caller string
---@param folder string
---@param endings string[]
---@param label? fun(file: string): any
---@return { folder: string, files: string[], labels: any[] }
local function labelled_files(caller, folder, endings, label)
  local job, wanted = { folder = folder, files = {}, labels = {} }, {}
  for _, ending in ipairs(endings) do
    wanted[ending] = true
  end
  local found = find_files(folder, wanted)
  local nested = table.concat(found, "\n"):find("/") ~= nil
  for _, file in ipairs(found) do
    local class = file:match(nested and "^([^/]+)/" or "^([^_]+)_")
    if label then
      class = label(file)
    elseif not class then
      errors.raise("%s: %s/%s has no class. Put it in a sub-folder that names one, or give label = function(file).",
        caller, folder, file)
    elseif PARTS[class:lower()] and file:find("/.*/") then
      errors.raise('%s: "%s" is a part of the data, not a class. Read %s/%s, or give label = function(file).',
        caller, class, folder, class)
    end
    if class ~= nil then
      job.files[#job.files + 1], job.labels[#job.labels + 1] = file, class
    end
  end
  if #job.files == 0 then
    errors.raise("%s: %s has no %sfile that ends in .%s.", caller, folder, #found > 0 and "labelled " or "",
      table.concat(endings, " or .", 1, 3))
  end
  return job
end

---@param size integer|integer[]
---@return integer width
---@return integer height
local function sides(size)
  if type(size) == "table" then
    return size[1], size[2]
  end
  return size, size
end

---Reads the files' headers, for the size and the channels that the options leave open.
---@param job table
---@param given moonlab.data.ImagesOptions
local function find_shape(job, given)
  for _, file in ipairs(job.files) do
    local width, height, has_colour = native.picture_size(job.folder .. "/" .. file)
    job.width, job.height = job.width or width, job.height or height
    if has_colour and not given.channels then
      job.channels = 3
    end
    if not given.size and (width ~= job.width or height ~= job.height) then
      errors.raise("data.images: %s is %d × %d, and %s is %d × %d.\nBring them to one size, such as size = 32.",
        job.files[1], job.width, job.height, file, width, height)
    end
  end
end

---@param folder string
---@param given moonlab.data.ImagesOptions
---@return moonlab.Dataset
function M.pictures(folder, given)
  if files.kind(folder) == "file" then
    errors.raise("data.images: %s is a file. Give a folder, or an IDX file of images and one of labels.", folder)
  end
  local job = labelled_files("data.images", folder, PICTURE_ENDINGS, given.label) --[[@as table]]
  job.channels = given.channels or 1
  if not (given.size and given.channels) then
    find_shape(job, given)
  end
  if given.size then
    job.width, job.height = sides(given.size)
  end
  return native.pictures(job)
end

---@param path string
---@param labels string
---@return moonlab.Dataset
function M.idx(path, labels)
  local pixels = native.file_bytes(path)
  local d, fault = native.idx(pixels, native.file_bytes(labels))
  native.discard(pixels)
  return d or errors.raise("data.images: %s and %s: %s", path, labels, fault) --[[@as moonlab.Dataset]]
end

---@param folder string
---@param given moonlab.data.AudioOptions
---@return moonlab.Dataset
function M.audio(folder, given)
  local job = labelled_files("data.audio", folder, SOUND_ENDINGS, given.label) --[[@as table]]
  job.width, job.height = sides(given.size)
  job.highest = given.highest
  return native.sounds(job)
end

return M
