---Datasets: tables from files or scripts, images, sounds, and small sets that are built in.
---@class moonlab.data
local M = {}

local columns = require("moonlab.data.columns")
local declare = require("moonlab.support.declare")
local library = require("moonlab.support.library")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local CELL = options.either(options.string(), options.number())
local SEPARATOR = options.custom('one character, such as ",", ";", "\\t" or " "', function(separator)
  return type(separator) == "string" and separator:find("^[\t\31 ,;|:^~/#&]$")
end, nil, "string")

local READING = {
  target = columns.TARGET,
  header = options.boolean():describe("Whether the first row names the columns."),
  columns = columns.NAMES:describe("Names for a file with no header. With `header = true`, they replace its names."),
  separator = SEPARATOR:describe('One character. " " stands for any run of spaces and tabs.'),
  decimal = options.choice({ ".", "," }):describe("The decimal mark. The other one may set thousands apart."),
  types = columns.TYPES,
  drop = columns.MANY:describe("Columns to leave out."),
  missing = options.either(CELL, options.list(CELL)):describe(
    "More cells that are missing values, besides `?`, `NA` and `NaN`. With `{}`, only an empty cell is one."
  ),
  skip = options.either(options.integer(0), options.list(options.integer(1)), 0):describe(
    "That many lines at the top to leave out, or a list of lines."
  ),
  encoding = options.string():describe('Such as "windows-1252". By default UTF-8, or UTF-16 with its byte-order mark.'),
  sheet = options.either(options.string(), options.integer(1)):describe(
    "The name or number of a workbook's sheet; by default the first that holds something."
  ),
}

declare.call({
  name = "data.read",
  help = "Reads a CSV, TSV, Excel, ARFF, Orange or UCI file, gzipped or not. It finds the separator, the header and\n"
    .. "each column's type. Where the file is ambiguous, the error names the line and the option that settles it.",
  example = 'local d = data.read("votes.csv", { target = "party" })',
  needs_files = true,
  takes = { { "path", options.path } },
  options = READING,
  gives = "moonlab.Dataset",
  run = function(path, chosen)
    return require("moonlab.data.read").read("data.read", path, native.file_bytes(path), chosen)
  end,
})

declare.call({
  name = "data.parse",
  help = "As `read`, from the text itself.",
  example = 'local d = data.parse("size,price\\n40,120\\n65,180")',
  takes = { { "text", options.string() } },
  options = READING,
  gives = "moonlab.Dataset",
  run = function(text, chosen)
    return require("moonlab.data.read").read("data.parse", "the text", native.string_bytes(text), chosen)
  end,
})

local COLUMNS = {
  columns = columns.NAMES:describe("The names. Left out: x1, x2, ..., or the rows' own names in alphabetical order."),
  target = columns.TARGET,
  types = columns.TYPES,
  levels = options.table():describe("A category's values in order, also any that no row has.", "table<string, any[]>"),
}

declare.call({
  name = "data.table",
  help = "A dataset written in Lua.",
  example = 'local d = data.table{ columns = { "x1", "x2", "y" }, rows = { { 0, 0, "no" }, { 1, 1, "yes" } } }',
  takes = {},
  options = options.merge(COLUMNS, {
    rows = options.table():describe("Each a list of cells, or `{ name = value }`. A missing value is nil.", "table[]"),
  }),
  gives = "moonlab.Dataset",
  run = function(chosen)
    return require("moonlab.data.table").build("data.table", chosen)
  end,
})

---Like `math.random`, with a stream of its own.
---@alias moonlab.data.Random fun(m?: integer, n?: integer): number

declare.call({
  name = "data.generate",
  help = "A dataset of rows that a function makes.",
  example = [[
local d = data.generate(function(random)
  local x = random()
  return { x, 3 * x + 1 }
end, { rows = 50, columns = { "x", "y" }, seed = 1 })]],
  takes = {
    { "rule", options.func():describe(nil, "fun(random: moonlab.data.Random, number: integer): table"), "One row." },
  },
  options = options.merge(COLUMNS, {
    rows = options.integer(1, columns.MOST_GENERATED_ROWS, 100):describe("How many."),
    seed = options.seed,
  }),
  gives = "moonlab.Dataset",
  run = function(make, chosen)
    return require("moonlab.data.table").generate(make, chosen)
  end,
})

declare.call({
  name = "data.load",
  help = "A built-in or generated dataset.",
  example = 'local iris, moons = data.load("iris"), data.load("moons", { rows = 300, noise = 0.2, seed = 1 })',
  takes = { library.name_parameter("datasets"), { "options?", "table", "Such as `rows`, `noise` and `seed`." } },
  gives = "moonlab.Dataset",
  run = function(name, given)
    if options.argument("data.load", "the name", name, options.string()):find("[./]") then
      require("moonlab.support.errors").raise('data.load: there is no dataset "%s". For a file, use data.read.', name)
    end
    return library.load("data.load", "datasets", name:lower(), given)
  end,
})

---The names that `load` knows.
---@return string[]
function M.names()
  return library.names("datasets")
end

local SIDE = options.integer(1, 1000)
local SIZE = options.custom("a whole number from 1 to 1000, or a list of two", function(size)
  return SIDE.accepts(size) or options.list(SIDE).accepts(size) and #size == 2
end, nil, "integer|integer[]")
local CHANNELS = options.custom("1 or 3", function(channels)
  return channels == 1 or channels == 3
end, nil, "1|3")
local LABEL = options.func():describe(
  "A file's class, from its path below the folder. Nil leaves it out.",
  "fun(file: string): any"
)
local PICTURES = {
  size = SIZE:describe("Stretches each image to a square, or to `{ width, height }`."),
  channels = CHANNELS:describe("Grey or colour. By default colour, if any file has it."),
  label = LABEL,
}

declare.call({
  name = "data.images",
  help = "Images from two IDX files, gzipped or not, or from a folder of PNG and JPEG files with a sub-folder for\n"
    .. "each class.",
  example = 'local photos = data.images("photos", { size = 32 })',
  needs_files = true,
  takes = {
    { "path", options.path, "The folder, or the IDX file of images." },
    { "labels?", "string|table", "The IDX file of labels. For a folder, the options stand here." },
  },
  options = PICTURES,
  gives = "moonlab.Dataset",
  run = function(path, labels, chosen)
    local media = require("moonlab.data.media")
    if type(labels) ~= "string" then
      return media.pictures(path, options.merge(chosen, options.check("data.images", labels, PICTURES)))
    elseif next(chosen) then
      require("moonlab.support.errors").raise("data.images: the options are for a folder, and not for IDX files.")
    end
    return media.idx(path, labels)
  end,
})

declare.call({
  name = "data.audio",
  help = "The sound files of a folder as images: log spectrograms, with time across and pitch upwards.\n"
    .. "A file's class is its sub-folder, or else its name up to the first underscore.",
  example = 'local spoken = data.audio("recordings")',
  needs_files = true,
  takes = { { "folder", options.path } },
  options = {
    size = options.custom(SIZE.wants, SIZE.accepts, 32, SIZE.annotation):describe("A square, or `{ moments, bands }`."),
    highest = options.number(100, 100000, 4000):describe("The top of the highest band in hertz; 4000 suits speech."),
    label = LABEL,
  },
  gives = "moonlab.Dataset",
  run = function(folder, chosen)
    return require("moonlab.data.media").audio(folder, chosen)
  end,
})

---Rows of cells as CSV text, in which no text can become a spreadsheet's formula.
---```lua
---io.write(data.csv{ { "name", "score" }, { "=ada", 0.9 } })
---```
---@param rows (string|number|boolean|nil)[][]
---@return string
function M.csv(rows)
  return require("moonlab.data.csv").format(rows)
end

return declare.export("data", M)
