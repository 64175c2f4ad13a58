-- Hands bytes to each parser, and then uses what it made: an accepted file must be safe to work with.
local files = require("moonlab.support.files")
local native_data = require("moonlab.native.data")
local wording = require("support.wording")
local workbook = require("support.workbook")

local M = {}

local input, faults

local function judge(problem)
  local message = tostring(problem)
  if wording.raw(message, input) then
    faults[#faults + 1] = debug.traceback(message, 2)
  end
end

-- Gives what the call does, or nil when it raises.
local function try(call, ...)
  return select(2, xpcall(call, judge, ...))
end

local function try_method(object, name, ...)
  if type(object[name]) == "function" then
    return try(object[name], object, ...)
  end
  return nil
end

local function use_dataset(d)
  if d then
    try(tostring, d)
    try(tostring, try_method(d, "describe"))
    try_method(d, "row", #d)
  end
end

local function halves(bytes, separator)
  local first, last = bytes:find(separator, 1, true)
  return bytes:sub(1, (first or 0) - 1), first and bytes:sub(last + 1) or ""
end

local parse = {}

local READ_OPTIONS = {
  {},
  { header = false },
  { header = true, decimal = "," },
  { separator = " ", skip = 1 },
  { encoding = "windows-1252", missing = { "-", 0 } },
  { encoding = "UTF-16" },
  { types = { "category", "number" }, target = 1 },
  { columns = { "a", "b", "c" }, drop = 2, skip = { 2 } },
}

-- The first byte picks the options.
function parse.csv(bytes)
  use_dataset(try(data.parse, bytes:sub(2), READ_OPTIONS[(bytes:byte() or 0) % #READ_OPTIONS + 1]))
end

local WORKBOOK_ROWS = '<row><c t="s"><v>0</v></c></row><row><c s="1"><v>45000.5</v></c></row>'
local pictures

function parse.arff(bytes)
  use_dataset(try(data.parse, "@relation " .. bytes))
end

-- The first byte picks the part of a workbook that the rest replaces.
function parse.xlsx(bytes)
  local parts = { WORKBOOK_ROWS, strings = "<si><t>a</t></si>" }
  local choices = { 1, "strings", "styles", "settings" }
  parts[choices[(bytes:byte() or 0) % #choices + 1]] = bytes:sub(2)
  use_dataset(try(data.parse, workbook(parts)))
end

function parse.zip(bytes)
  local zip = try(require("moonlab.archive").parse, bytes, "a.zip", { entries = 20, megabytes = 1 })
  for _, entry in ipairs(zip and zip.entries or {}) do
    try_method(zip, "read", entry.name)
    try_method(zip, "open", entry.name)
  end
end

function parse.picture(bytes)
  pictures = pictures or files.temporary_folder()
  files.write(pictures.path .. "/a_1.png", bytes)
  use_dataset(try(data.images, pictures.path, { size = 2, channels = 3 }))
end

function parse.idx(bytes)
  local images, labels = halves(bytes, "LABELS")
  use_dataset((try(native_data.idx, native_data.string_bytes(images), native_data.string_bytes(labels))))
end

local function use_map(map)
  if map then
    try(tostring, map)
    local problem = try_method(map, "problem") or try_method(map, "problem", { start = { 1, 1 }, goal = { 2, 2 } })
    try_method(map, "draw", problem and try(search.astar, problem))
  end
end

function parse.map(bytes)
  local moving_ai = require("moonlab.search.moving_ai")
  use_map(try(moving_ai.parse_map, bytes, "a.map", { walls = "", costs = {} }))
  try(moving_ai.parse_scenarios, bytes, "a.scen")
  use_map(try(search.grid, bytes))
  try(tostring, try(rl.grid, bytes))
end

function parse.colouring(bytes)
  try(require("moonlab.csp.dimacs").parse, bytes, "a.col")
end

function parse.puzzle(bytes)
  for _, name in ipairs({ "sudoku", "money" }) do
    local problem = try(csp.load, name, { puzzle = bytes })
    try(tostring, problem and try(csp.solve, problem, { assignments = 700 }))
  end
end

function parse.bif(bytes)
  local folder <close> = files.temporary_folder()
  files.write(folder.path .. "/a.bif", bytes)
  local net = try(prob.read, folder.path .. "/a.bif")
  if net then
    try(tostring, try(prob.query, net, net.variables[#net.variables], { seconds = 1 }))
    try(tostring, net)
    try_method(net, "sample", 2)
  end
end

function parse.npy(bytes)
  local x = try(require("moonlab.tensor.npy").decode, bytes, "a.npy")
  if x then
    try(tostring, x)
  end
end

function parse.tsplib(bytes)
  local tsplib = require("moonlab.ga.tsplib")
  try(tsplib.instance, bytes, "a.tsp")
  try(tsplib.tour, bytes, "a.tour")
end

local function discard() end

function parse.logic(bytes)
  local source, goal = halves(bytes, "??")
  local limits = { max_inferences = 2000, megabytes = 4, output = discard }
  local kb = try(logic.program, source, limits)
  if kb then
    limits.limit, limits.proofs, limits.trace = 5, #bytes % 3 == 1, #bytes % 3 == 2
    limits.max_inferences = #bytes % 3 == 0 and 5000 or 100
    local result = try_method(kb, "solve", goal, limits)
    try(tostring, result)
    try(tostring, result and result.proofs and result.proofs[1])
    try_method(result and result.trace and result or {}, "table")
  end
end

-- They are decided in two ways, which must agree.
local function use_sentences(sentences)
  local by_search = try(logic.satisfy, sentences, { method = "dpll", seconds = 0.1, trace = true })
  local by_library = by_search and try(logic.satisfy, sentences, { seconds = 0.1 })
  if by_library and not by_library.reason and not by_search.reason and by_library.status ~= by_search.status then
    faults[#faults + 1] = "the methods disagree"
  end
  try(tostring, by_search and try(logic.satisfy, sentences, { method = "resolution", max_clauses = 200 }))
end

function parse.sentences(bytes)
  local knowledge, query = halves(bytes, "??")
  use_sentences(knowledge)
  try(tostring, try(logic.parse, query))
  try_method(try(logic.cnf, knowledge, { auxiliary = true }) or {}, "table")
  try(tostring, try(logic.entails, knowledge, query, { method = #bytes % 2 == 0 and "forward" or "backward" }))
end

local dimacs

function parse.dimacs(bytes)
  dimacs = dimacs or files.temporary_folder()
  files.write(dimacs.path .. "/a.cnf", bytes)
  local clauses = try(logic.read_dimacs, dimacs.path .. "/a.cnf")
  try(tostring, clauses)
  if clauses and clauses.symbol_count <= 1000 then
    use_sentences(clauses)
  end
end

local TRIPS = "km,sky,cost,go\n1,sun,2.5,yes\n2,rain,3.5,no\n?,sun,1.5,yes\n8,fog,9.5,no\n5,?,4.5,bus\n9,sun,8,bus\n"
local trips

-- The rows that the seed models learn from.
function M.trips()
  trips = trips or data.parse(TRIPS)
  return trips
end

local function use_model(model)
  local row, items = { km = 3, sky = "sun", cost = 2, go = "no" }, { 1, 2 }
  try(tostring, model)
  if model.sample then
    try_method(model, "sample", { length = 3, seed = 1 })
    row = getmetatable(model).__name == "neural.Text" and "ab" or items
    try_method(model, "next", row, 2)
    try_method(model, "bits", row)
    try_method(
      model,
      "train",
      type(row) == "string" and "ababab" or { 1, 2, 1, 2, 1, 2 },
      { steps = 1, batch = 1, sequence = 2 }
    )
  else
    try_method(model, "score", M.trips())
    try_method(model, "train", M.trips(), { epochs = 1 })
  end
  for _, name in ipairs({ "predict", "probabilities", "explain", "nearest", "activations", "place" }) do
    try(tostring, (try_method(model, name, row)))
  end
  for name in ("rules text summary pruning_path copy table truth equation weights"):gmatch("%S+") do
    try_method(model, name)
  end
  try_method(model, "forward", items)
  try(tostring, (try_method(model, "recall", { 1, 0 })))
  try_method(model, "examples", 2, { seed = 1 })
end

-- The input is a model's JSON, a zero byte and its arrays. The header and the checksum are made to fit.
function parse.model(bytes)
  local text, arrays = halves(bytes, "\0")
  local body = ("<c16I4I8I8"):pack("\x89moonlab model\r\n", 1, #text, #arrays) .. text .. arrays
  body = text:find("^\x89") and bytes or body
  local file = body .. ("<I4"):pack(native_data.checksum(body, #body))
  local model = try(require("moonlab.model.store").decode, file, "a.model")
  if type(model) == "table" and getmetatable(model) then -- tensors come back as they are, with no model's methods
    use_model(model)
  end
end

local scratch

-- The first line is the manifest, and each of the others a run.
function parse.sweep(bytes)
  local records, tidy = require("moonlab.sweep.records"), require("moonlab.sweep.tidy")
  local manifest, lines = halves(bytes, "\n")
  scratch = scratch or files.temporary_folder()
  files.write(scratch.path .. "/sweep.json", manifest)
  try(records.manifest, scratch.path)
  local runs = {}
  for line in lines:gmatch("[^\n]+") do
    local run = try(records.parse, line)
    if run then
      runs[#runs + 1], run.id = run, tostring(#runs)
      try(require("moonlab.sweep.plan").task, run.parameters, run.seed)
    end
  end
  local summary = try(require("moonlab.sweep.summary").new, runs, "title")
  if summary then
    try(tostring, summary)
    try(require("moonlab.sweep.page"), summary)
  end
  for _, tabulate in ipairs({ tidy.by_run, tidy.by_step }) do
    try(data.csv, select(2, try(tabulate, runs)) or {})
  end
end

function parse.gradebook(bytes)
  local book = try(require("moonlab.grade.gradebook").parse, "book.csv", bytes, "Week 3")
  if book then
    local submission = { name = "s", system = book.system.name, id = "11", handle = "Team A", notes = {}, marks = {} }
    local result = require("moonlab.grade.results").of({}, submission)
    try(book.format, book, { result }, { cells = {}, grades = {} })
  end
end

-- The input is all that a submission says in answer to one call.
function parse.grader(bytes)
  local messages = (bytes .. "NEXT"):gmatch("(.-)NEXT")
  local function hang_up()
    error("the submission is stopped", 0)
  end
  local link = require("moonlab.grade.link").new({
    offers = { predict = true },
    protect = pcall,
    send = discard,
    broken = hang_up,
    receive = function()
      return messages() or hang_up()
    end,
  })
  local answer = table.pack(try(link.request, link, "call", math.abs, { 1, { 2 } }, M.trips()))
  for i = 1, answer.n do
    try(require("moonlab.support.show").brief, answer[i])
    try(moonlab.equal, answer[i], answer[1])
  end
end

M.names = require("moonlab.support.errors").names(parse)

-- The errors that were no worded message, each with its traceback.
function M.faults(name, bytes)
  input, faults = bytes, {}
  parse[name](bytes)
  return faults
end

return M
