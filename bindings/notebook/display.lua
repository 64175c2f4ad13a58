-- What appears under a cell: its result, pictures, stepping pages and the progress bar.
local kernel = require("moonlab.notebook.kernel")
local kinds = require("moonlab.support.kinds")
local progress = require("moonlab.support.progress")
local system = require("moonlab.native.system")
local tables = require("moonlab.notebook.tables")
local text = require("moonlab.support.text")
local values = require("moonlab.prompt.values")

local M = {}

-- The page's script gets no rights in the notebook, and its styles stay its own.
local STEPS = '<details><summary style="display: list-item; cursor: pointer">Step through it</summary>'
  .. '<iframe sandbox="allow-scripts" title="%s" style="width: 100%%; height: 40rem; border: 0; resize: vertical"'
  .. ' srcdoc="%s"></iframe></details>'

---The name by which the notebook knows the bar, once the cell has had one.
---@type string?
local bar_id
local is_bar_visible = false

---@param line string
local function show_bar(line)
  if not kernel.is_connected() or (line == "" and not is_bar_visible) then
    return
  end
  local message_type = bar_id and "update_display_data" or "display_data"
  bar_id, is_bar_visible = bar_id or ("%016x"):format(system.entropy()), line ~= ""
  kernel.show(message_type, { data = { ["text/plain"] = line }, transient = { display_id = bar_id } })
end

---@param picture table
---@param thing any
---@param settings table
local function show_picture(picture, thing, settings)
  local formats, title = require("moonlab.plot.formats"), picture.title or "A picture"
  if not kernel.is_connected() then
    io.stdout:write(formats.txt(picture, thing, settings))
    return
  end
  local drawing = formats.svg(picture, thing, settings)
  kernel.show("display_data", { data = { ["image/svg+xml"] = drawing, ["text/plain"] = title } })
  if require("moonlab.plot.choose").steps(thing, settings) then
    local steps = STEPS:format(text.markup(title), text.markup(formats.html(picture, thing, settings)))
    kernel.show("display_data", { data = { ["text/html"] = steps, ["text/plain"] = "" } })
  end
end

function M.install()
  tables.install()
  progress.display = show_bar
  require("moonlab.plot.display").show = show_picture
end

---@param count integer The cell's number.
---@param ... any What its last expression gave.
function M.result(count, ...)
  -- A cell that ends with io.write gives the file, which nobody wants to see.
  if select("#", ...) <= 1 and (... == nil or io.type((...))) then
    return
  end
  values.keep((...))
  if select("#", ...) == 1 and kinds.of(...) == "plot.Chart" then
    return require("moonlab.plot").show((...))
  end
  local shown = values.show(...)
  local data = { ["text/plain"] = shown, ["text/html"] = tables.markup(shown) }
  kernel.show("execute_result", { execution_count = count, data = data })
end

function M.end_cell()
  show_bar("")
  bar_id = nil
end

return M
