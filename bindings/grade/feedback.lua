-- Each student's feedback as a file: in a folder, or in the zip that their course system takes back.
local files = require("moonlab.support.files")
local reports = require("moonlab.grade.reports")
local text = require("moonlab.support.text")

local M = {}

---@param result moonlab.grade.Result
---@return string
local function file_name(result)
  return result.name:gsub("[%%/]", { ["%"] = "%25", ["/"] = "%2F" }) .. ".txt"
end

---The lines that the lecturer has added to a file, or changed in it, since a run wrote it.
---@param path string
---@param name string
---@param earlier moonlab.grade.Written[]
---@return string[]? lines Nil when no run is known to have written it.
local function lines_by_hand(path, name, earlier)
  local ours, added = nil, {}
  for _, written in ipairs(earlier) do
    if written.feedback[name] then
      ours = ours or {}
      for _, line in ipairs(text.lines(written.feedback[name])) do
        ours[text.trim(line)] = true
      end
    end
  end
  if not ours then
    return nil
  end
  for _, line in ipairs(text.lines(files.read(path))) do
    if not ours[text.trim(line)] and text.trim(line) ~= "" then
      table.insert(added, line)
    end
  end
  return added
end

---@param folder string
---@param title string
---@param class moonlab.grade.Result[]
---@param earlier moonlab.grade.Written[]
---@param written moonlab.grade.Written It gains the texts.
---@return moonlab.grade.OutputFile[]
function M.files(folder, title, class, earlier, written)
  local made = {}
  for i, result in ipairs(class) do
    local name, feedback = file_name(result), reports.feedback(title, result) .. "\n"
    local path = folder .. "/" .. name
    local added = files.kind(path) == "file" and lines_by_hand(path, name, earlier)
    written.feedback[name] = feedback
    if added and added[1] then
      feedback = feedback .. "\n" .. table.concat(added, "\n") .. "\n"
    end
    made[i] = { path = path, bytes = feedback, is_known = added and true }
  end
  return made
end

---@param title string
---@param class moonlab.grade.Result[] Those whom the system cannot take feedback for gain a note.
---@return string? bytes Nil when that is all of them.
function M.zip(title, class)
  local entries = {}
  for _, result in ipairs(class) do
    local submission = result.submission
    if submission.system and not submission.feedback_path then
      table.insert(result.notes, "The zip has no feedback for this student, who attached no file.")
    else
      local name = submission.feedback_path or file_name(result):gsub("[\\:]", { ["\\"] = "%5C", [":"] = "%3A" })
      table.insert(entries, { name = name, bytes = reports.feedback(title, result) .. "\n" })
    end
  end
  return entries[1] and require("moonlab.archive").pack(entries)
end

return M
