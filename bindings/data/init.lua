---Datasets: tables from files or scripts, images, sounds, and small sets that are built in.
---@class moonlab.data
local M = {}

local native = require("moonlab.native.data")
local checks = require("moonlab.support.options")

local TEXT = checks.string()

---Reads a CSV, TSV, ARFF or UCI file, gzipped or not. It finds the separator, the header and each column's type.
---Where the file is ambiguous, the error names the line and the option that settles it.
---```lua no-run
---local d = data.read("votes.csv", { target = "party" })
---```
---@param path string
---@param options? moonlab.data.ReadOptions
---@return moonlab.Dataset
function M.read(path, options)
  checks.argument("data.read", "the path", path, checks.path)
  return require("moonlab.data.read").read("data.read", path, native.file_bytes(path), checks.check("data.read", options, require("moonlab.data.read").OPTIONS))
end

---As `read`, from the text itself.
---```lua
---local d = data.parse("size,price\n40,120\n65,180")
---```
---@param text string
---@param options? moonlab.data.ReadOptions
---@return moonlab.Dataset
function M.parse(text, options)
  checks.argument("data.parse", "the text", text, TEXT)
  return require("moonlab.data.read").read("data.parse", "the text", native.string_bytes(text), checks.check("data.parse", options, require("moonlab.data.read").OPTIONS))
end

---A dataset written in Lua.
---```lua
---local d = data.table{ columns = { "x1", "x2", "y" }, rows = { { 0, 0, "no" }, { 1, 1, "yes" } } }
---```
---@param description moonlab.data.TableOptions
---@return moonlab.Dataset
function M.table(description)
  return require("moonlab.data.table").build(description)
end

---A dataset of rows that a function makes.
---```lua
---local d = data.generate(function(random)
---  local x = random()
---  return { x, 3 * x + 1 }
---end, { rows = 50, columns = { "x", "y" }, seed = 1 })
---```
---@param make fun(random: moonlab.data.Random, number: integer): table Gives one row.
---@param options? moonlab.data.GenerateOptions
---@return moonlab.Dataset
function M.generate(make, options)
  return require("moonlab.data.table").generate(make, options)
end

---A built-in or generated dataset. `data.names()` lists them.
---```lua
---local iris, moons = data.load("iris"), data.load("moons", { rows = 300, noise = 0.2, seed = 1 })
---```
---@param name string
---@param options? table What that set takes, such as `rows`, `noise` and `seed`.
---@return moonlab.Dataset
function M.load(name, options)
  return require("moonlab.data.library").load(name, options)
end

---The names that `load` knows.
---@return string[]
function M.names()
  return require("moonlab.data.library").names()
end

---Images from two IDX files, gzipped or not, or from a folder of PNG and JPEG files with a sub-folder for each class.
---@param path string The folder, or the IDX file of images.
---@param labels? string|moonlab.data.ImageOptions The IDX file of labels, or options for a folder.
---@return moonlab.Dataset
function M.images(path, labels)
  return require("moonlab.data.media").images(path, labels)
end

---The WAV files of a folder as images: log spectrograms, with time across and pitch upwards.
---A file's class is its sub-folder, or else its name up to the first underscore.
---@param folder string
---@param options? moonlab.data.AudioOptions
---@return moonlab.Dataset
function M.audio(folder, options)
  return require("moonlab.data.media").audio(folder, options)
end

---Rows of cells as CSV text, in which no text can become a spreadsheet's formula.
---```lua
---io.write(data.csv{ { "name", "score" }, { "=ada", 0.9 } })
---```
---@param rows (string|number|boolean|nil)[][]
---@return string
function M.csv(rows)
  return require("moonlab.data.csv").format(rows)
end

return M
