-- Brings the outputs and pictures of pages up to date. Usage: moonlab scripts/tools/examples.lua docs/PAGE.md...
-- An output that is still true is left as it is, and so keeps its "...".
local files = require("moonlab.support.files")
local text = require("moonlab.support.text")

local manual = dofile(files.folder_of(arg[0]) .. "/manual.lua")

---Tabs become spaces, as in a terminal.
---@param line string
---@return string
local function as_shown(line)
  local shown = ""
  for part, tab in line:gmatch("([^\t]*)(\t?)") do
    shown = shown .. part
    if tab ~= "" then
      shown = shown .. (" "):rep(8 - text.width(shown) % 8)
    end
  end
  return (shown:gsub("%s+$", ""))
end

for _, path in ipairs(arg) do
  local scratch <close> = files.temporary_folder()
  local page = files.read(path)
  local lines, stale = text.lines(page), manual.run(page, files.name_of(path), scratch.path)
  -- Going upwards keeps the numbers of the lines that are still to change.
  for i = #stale, 1, -1 do
    local block = stale[i]
    for number = block.last - 1, block.first + 1, -1 do
      table.remove(lines, number)
    end
    for j, line in ipairs(text.lines((block.printed:gsub("%s+$", "")))) do
      table.insert(lines, block.first + j, as_shown(line))
    end
  end
  files.write(path, table.concat(lines, "\n") .. "\n")
  local pictures = manual.pictures(page)
  for _, name in ipairs(pictures) do
    files.make_folder(files.folder_of(path) .. "/pictures")
    files.write(files.folder_of(path) .. "/pictures/" .. name, files.read(scratch.path .. "/" .. name))
  end
  print(("%s: wrote %s and %s"):format(path, text.count(#stale, "output"), text.count(#pictures, "picture")))
end
