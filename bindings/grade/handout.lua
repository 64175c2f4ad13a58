-- The students' handout, which is built from a master.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")
local refuse = require("moonlab.support.arguments").refuse
local system = require("moonlab.native.system")

local M = {}

---The text without the lines from BEGIN HIDDEN to END HIDDEN.
---@param path string
---@return string
local function public_part(path)
  local kept, hiding, number = {}, false, 0
  for line in files.read(path):gmatch("[^\n]*\n?") do
    local marker = line:upper():match("^%s*<?!?%-%-+%s*(%u+)%s+HIDDEN%f[%W]")
    number = number + 1
    if marker == (hiding and "BEGIN" or "END") then
      refuse("%s:%d: this %s HIDDEN has no partner.", path, number, marker)
    elseif marker == "BEGIN" or marker == "END" then
      hiding = marker == "BEGIN"
    elseif not hiding then
      table.insert(kept, line)
    end
  end
  if hiding then
    refuse("%s: a BEGIN HIDDEN has no END HIDDEN.", path)
  end
  return table.concat(kept)
end

---@param from string
---@param to string
function M.copy_folder(from, to)
  local names = files.list(from)
  files.make_folder(to)
  for _, name in ipairs(names) do
    local source = from .. "/" .. name
    local facts = not name:find("^%.") and system.stat(source) or {}
    if facts.kind == "folder" and system.real_path(source) ~= system.real_path(to) then
      M.copy_folder(source, to .. "/" .. name)
    elseif facts.kind == "file" then
      files.write(to .. "/" .. name, files.read(source))
      system.set_mode(to .. "/" .. name, facts.mode | tonumber("600", 8))
    end
  end
end

---@param folder string
function M.require_empty(folder)
  if files.kind(folder) and (files.kind(folder) ~= "folder" or files.list(folder)[1]) then
    refuse("%s is there already. Remove it, or name another folder.", folder)
  end
end

---Loads the handout's assignment as a student would, with none of the master's files in reach.
---@param folder string
---@param seed integer?
local function verify(folder, seed)
  local code = [[local a = require("moonlab.grade.assignment").load("assignment.lua")
    for _, q in ipairs(a.questions) do io.write(q.hidden and q.name .. "\n" or "") end
    io.write(a.seed and "seed\n" or "")]]
  local run = programs.run({ programs.moonlab(), "-E", "-e", code }, { folder = folder })
  if run.code ~= 0 then
    refuse(
      "without its hidden parts, the assignment does not load:\n%sList the files that it needs in handout = { ... }.",
      run.errors
    )
  end
  local exposed, source = run.output:gsub("\n$", ""):gsub("\n", ", "), files.read(folder .. "/assignment.lua")
  -- A small seed may be in the text by chance, as some other number.
  if exposed == "" and seed and seed > 1e6 and source:find("%f[%d]" .. seed .. "%f[%D]") then
    exposed = "seed"
  end
  if exposed ~= "" then
    local advice = "Put each between a line `-- BEGIN HIDDEN` and a line `-- END HIDDEN`."
    refuse("the handout would give away: %s\n%s", exposed, advice)
  end
end

---Whether a path in the master is of a file that gives answers away.
---@param path string
---@return boolean
local function holds_answers(path)
  local top = path:lower():match("^[./]*([^/]*)")
  local is_solution = files.name_of(path):lower():find("^solution") ~= nil
  return is_solution or top == "variants" or top == "mistakes" or top == "harmless.lua"
end

---Only the brief, the starter, the public questions and the files that the assignment lists go out.
---@param assignment moonlab.grade.Assignment
---@param folder string
---@return string[] names
function M.handout(assignment, folder)
  local master, draft <close> = files.folder_of(assignment.path), files.temporary_folder()
  local sources = { ["assignment.lua"] = assignment.path }
  for from, to in next, { ["brief.md"] = "brief.md", ["starter.lua"] = assignment.submission or "starter.lua" } do
    sources[to] = files.kind(master .. "/" .. from) and master .. "/" .. from
  end
  for _, name in ipairs(assignment.handout) do
    if name:find("^/") or name:find("%.%.") or holds_answers(name) then
      local rule = "only files in the master's folder, and no solution, variant, mistake or harmless.lua"
      refuse('handout cannot list "%s": %s.', name, rule)
    end
    sources[name] = master .. "/" .. name
  end
  M.require_empty(folder)
  for name, source in next, sources do
    files.make_folder(files.folder_of(draft.path .. "/" .. name))
    files.write(draft.path .. "/" .. name, public_part(source))
  end
  verify(draft.path, assignment.seed)
  M.copy_folder(draft.path, folder)
  return errors.names(sources)
end

return M
