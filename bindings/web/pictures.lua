-- What plot.show draws goes to the page as SVG. The steps of a run are drawn only when the student asks for them.
local M = {}

local MOST_KEPT = 100

---@type table<integer, { picture: table, thing: any, settings: table }>
local with_steps, count = {}, 0

---@param serve moonlab.web.Serve
function M.install(serve)
  require("moonlab.plot.display").show = function(picture, thing, settings)
    local number = 0
    if require("moonlab.plot.choose").steps(thing, settings) then
      count = count + 1
      number = count
      with_steps[number - MOST_KEPT] = nil
      with_steps[number] = { picture = picture, thing = thing, settings = settings }
    end
    local svg = require("moonlab.plot.formats").svg(picture, thing, settings)
    io.stdout:flush()
    serve("picture", svg, picture.title or "", number)
  end
end

---@param number integer
---@return string? page The one that plot.save writes.
function M.steps(number)
  local shown = with_steps[number]
  return shown and require("moonlab.plot.formats").html(shown.picture, shown.thing, shown.settings)
end

return M
