-- The zip that Gradescope builds its grader from: the master, the seed, and moonlab's source.
local archive = require("moonlab.archive")
local assignments = require("moonlab.grade.assignment")
local embedded = require("moonlab.native.embedded")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local system = require("moonlab.native.system")

local M = {}

local LEFT_OUT = { ["scripts/assignments"] = true, ["src/web"] = true }
local OWNER_MAY_RUN = tonumber("100", 8)

---@param contents table<string, table> Entries of the zip, by name.
---@param root string
---@param path string Of a file or a folder, from the root.
local function add_source(contents, root, path)
  local facts = not LEFT_OUT[path] and not files.name_of(path):find("^%.") and system.stat(root .. "/" .. path) or {}
  if facts.kind == "file" then
    local executable = facts.mode & OWNER_MAY_RUN ~= 0
    contents["moonlab/" .. path] = { bytes = files.read(root .. "/" .. path), executable = executable }
  elseif facts.kind == "folder" then
    for _, name in ipairs(files.list(root .. "/" .. path)) do
      add_source(contents, root, path .. "/" .. name)
    end
  end
end

---@param assignment moonlab.grade.Assignment
---@param path string
function M.write(assignment, path)
  local root = assignments.teaching_root()
    or refuse("the zip holds moonlab's source, so it needs the teaching files installed.")
  local contents, master = {}, files.folder_of(assignment.path)
  for _, part in ipairs({ "CMakeLists.txt", "src", "bindings", "scripts" }) do
    add_source(contents, root, part)
  end
  -- The Lua files beside the assignment may be its modules. Other data goes if it is listed.
  local wanted = { table.unpack(assignment.handout) }
  for _, name in ipairs(files.list(master)) do
    if name:find("%.lua$") and name ~= "harmless.lua" and files.kind(master .. "/" .. name) == "file" then
      table.insert(wanted, name)
    end
  end
  for _, name in ipairs(wanted) do
    contents["assignment/" .. name:gsub("^%./", "")] = { bytes = files.read(master .. "/" .. name) }
  end
  contents["assignment/assignment.lua"] = { bytes = files.read(assignment.path) }
  for _, name in ipairs({ "setup.sh", "run_autograder" }) do
    local script = embedded.read("bindings/grade/gradescope/" .. name)
    contents[name] = { bytes = script:gsub("@SEED@", tostring(assignments.seed(assignment))), executable = true }
  end
  local entries = {}
  for i, name in ipairs(errors.names(contents)) do
    entries[i], contents[name].name = contents[name], name
  end
  archive.write(path, entries)
end

return M
