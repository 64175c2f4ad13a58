-- A student's exercises, and their text and markup. Each exercise is a list of blocks, so both forms say the same.
local core = require("moonlab.native.core")
local html = require("moonlab.plot.html")
local svg = require("moonlab.plot.svg")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

-- In the order of the course that docs/teaching.md lays out.
M.TOPICS = {
  "prolog",
  "search",
  "alphabeta",
  "constraints",
  "clauses",
  "genetic",
  "bayes",
  "regression",
  "gain",
  "neighbours",
  "perceptron",
  "convolution",
  "values",
  "qlearning",
}

local TEXT_WIDTH, LINE_TO_WRITE_ON = 100, ("_"):rep(48)

---A string is a paragraph. A table has one of `ask`, `listing`, `figure` and `header`.
---@class moonlab.exercises.Block
---@field ask? string A question, with a line for its answer.
---@field answer? string What stands on that line.
---@field listing? string Text in columns.
---@field figure? moonlab.plot.Figure
---@field instead? string What stands for the figure in text.
---@field header? string[]
---@field rows? any[][]

---@class moonlab.exercises.Exercise
---@field title string
---@field sheet (string|moonlab.exercises.Block)[]
---@field key (string|moonlab.exercises.Block)[]

---@alias moonlab.exercises.Random fun(low: integer, high: integer?): integer

---@class moonlab.exercises.Paper
---@field name string
---@field code string The same on a sheet and on its key.
---@field [integer] moonlab.exercises.Exercise

---Each exercise depends on the seed, the name and its topic alone, so a class or a sheet can grow.
---@param name string
---@param seed integer
---@param topics string[]
---@return moonlab.exercises.Paper
function M.new(name, seed, topics)
  local paper = { name = name, code = system.hash(("%d:%s"):format(seed, name)):sub(1, 4):upper() }
  for i, topic in ipairs(topics) do
    local random = core.generator(tonumber(system.hash(("%d:%s:%s"):format(seed, topic, name)):sub(1, 16), 16))
    repeat -- a topic gives nil for a draw that is ambiguous, or teaches too little
      paper[i] = require("moonlab.exercises.topics." .. topic)(random)
    until paper[i]
  end
  return paper
end

---@param block string|moonlab.exercises.Block
---@return string?
local function block_text(block)
  if type(block) == "string" then
    return text.wrap(block, TEXT_WIDTH)
  elseif block.ask then
    return text.wrap(block.ask, TEXT_WIDTH) .. "\n    " .. (block.answer or LINE_TO_WRITE_ON)
  end
  return block.listing or block.instead or (block.header and text.table(block.header, block.rows))
end

---@param paper moonlab.exercises.Paper
---@param side "sheet"|"key"
---@return string
local function heading(paper, side)
  return ("%s%s (sheet %s)"):format(side == "key" and "Key for " or "", paper.name, paper.code)
end

---@param papers moonlab.exercises.Paper[]
---@param side "sheet"|"key"
---@param title string
---@return string text With a form feed between two papers.
function M.text(papers, side, title)
  local pages = {}
  for i, paper in ipairs(papers) do
    local parts = { title .. "\n" .. heading(paper, side) }
    for number, exercise in ipairs(paper) do
      parts[#parts + 1] = ("%d. %s"):format(number, exercise.title)
      for _, block in ipairs(exercise[side]) do
        parts[#parts + 1] = block_text(block)
      end
    end
    pages[i] = table.concat(parts, "\n\n") .. "\n"
  end
  return table.concat(pages, "\f\n")
end

---@param block string|moonlab.exercises.Block
---@return string
local function block_markup(block)
  if type(block) == "string" then
    return "<p>" .. text.markup(block) .. "</p>"
  elseif block.ask then
    return ('<p class="ask"><span>%s</span><b>%s</b></p>'):format(
      text.markup(block.ask),
      text.markup(block.answer or "")
    )
  elseif block.listing then
    return "<pre>" .. text.markup(block.listing) .. "</pre>"
  end
  return block.figure and svg.write(block.figure) or html.table(block.header, block.rows)
end

---@param papers moonlab.exercises.Paper[]
---@param side "sheet"|"key"
---@param title string
---@return string page In print, each paper begins a new page.
function M.html(papers, side, title)
  local parts = { "<style>", require("moonlab.native.embedded").read("bindings/exercises/sheet.css"), "</style>" }
  for _, paper in ipairs(papers) do
    local named = text.markup(heading(paper, side))
    parts[#parts + 1] = ('<article class="%s"><h1>%s: %s</h1>'):format(side, text.markup(title), named)
    for number, exercise in ipairs(paper) do
      parts[#parts + 1] = ("<section><h2>%d. %s <small>%s</small></h2>"):format(number, exercise.title, named)
      for _, block in ipairs(exercise[side]) do
        parts[#parts + 1] = block_markup(block)
      end
      parts[#parts + 1] = "</section>"
    end
    parts[#parts + 1] = "</article>"
  end
  return html.page(title, table.concat(parts, "\n"))
end

return M
