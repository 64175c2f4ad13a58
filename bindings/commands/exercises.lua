local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")

local command = {
  summary = "Make a sheet of paper exercises for each student, with a worked key.",
  usage = [[
moonlab exercises CLASS --out DIR [OPTION...]
moonlab exercises [--key] [OPTION...] ]],
  details = [[
CLASS has a name on each line, or is a CSV file with a header. Without it, one sheet to practise on is printed.
The topics are prolog, search, alphabeta, constraints, clauses, genetic, bayes, regression, gain, neighbours,
perceptron, convolution, values and qlearning.]],
  options = {
    { name = "out", value = "DIR", help = "a new folder for the sheets and the keys, as HTML and text" },
    { name = "topic", value = "NAME", many = true, help = "only this topic" },
    { name = "title", value = "TEXT", help = "at the top of each sheet" },
    { name = "seed", value = "N", kind = options.seed, help = "for a class, your own secret one by default" },
    { name = "column", value = "NAME", many = true, help = "where a CSV file has the names; several are joined" },
    { name = "key", help = "print the key of the practice sheet" },
  },
}

---Letters and digits only, after its place in the list, so that any system can hold it and no two are alike.
---@param place integer
---@param name string
---@return string
local function file_name(place, name)
  local plain =
    require("moonlab.support.text").cut(name, 40):gsub("[^%w\128-\255]+", "-"):gsub("^%-", ""):gsub("%-$", "")
  return ("%03d-%s"):format(place, plain)
end

---@param papers moonlab.exercises.Paper[]
---@param folder string
---@param title string
local function write(papers, folder, title)
  local files, sheets = require("moonlab.support.files"), require("moonlab.exercises.sheet")
  for _, side in ipairs({ "sheet", "key" }) do
    local function write_both(path, some)
      files.write(path .. ".html", sheets.html(some, side, title))
      files.write(path .. ".txt", sheets.text(some, side, title))
    end
    local all = ("%s/%ss"):format(folder, side)
    files.make_folder(all)
    write_both(all, papers)
    for place, paper in ipairs(papers) do
      write_both(all .. "/" .. file_name(place, paper.name), { paper })
    end
  end
end

---@param words string[]
function command.run(words)
  local errors, sheets = require("moonlab.support.errors"), require("moonlab.exercises.sheet")
  local given, operands = arguments.parse(command, words)
  local topics, title = given.topic[1] and given.topic or sheets.TOPICS, given.title or "Exercises"
  for _, topic in ipairs(topics) do
    if not package.preload["moonlab.exercises.topics." .. topic] then
      arguments.refuse('there is no topic "%s". %s', topic, errors.suggest(topic, sheets.TOPICS))
    end
  end
  if operands[2] or (operands[1] and not given.out) then
    arguments.refuse("name one class list and a folder: moonlab exercises class.txt --out week1")
  elseif given.out then
    require("moonlab.grade.handout").require_empty(given.out)
  end
  local names = operands[1] and require("moonlab.exercises.class").read(operands[1], given.column) or { "Practice" }
  local seed = given.seed or (operands[1] and require("moonlab.grade.assignment").seed({}) or 1)
  local papers = {}
  for i, name in ipairs(names) do
    papers[i] = sheets.new(name, seed, topics)
  end
  if not given.out then
    io.write(sheets.text(papers, given.key and "key" or "sheet", title))
    return
  end
  write(papers, given.out, title)
  local count = require("moonlab.support.text").count(#papers, "sheet")
  print(("Wrote %s. Print %s/sheets.html, and keep %s/keys.html."):format(count, given.out, given.out))
end

return command
