-- moonlab.native.plot in the browser's build, where JavaScript measures and draws, and has Graphviz.
local errors = require("moonlab.support.errors")
local json = require("moonlab.native.json")

---Asks for one of the services in src/web/runtime. It gives the answer, or nil and the reason.
---@alias moonlab.web.Serve fun(name: string, ...: string|number): string?, string?

local FIELDS = "kind x y points radius text size width height columns rows fill stroke thickness opacity anchor "
  .. "closed curved dashed bold turned"

---@param serve moonlab.web.Serve
---@return table
return function(serve)
  local M = {}

  ---@param name string
  ---@param ... string|number
  ---@return string
  local function ask(name, ...)
    local answer, reason = serve(name, ...)
    return answer or errors.raise("plot: %s", reason)
  end

  ---@param line string
  ---@param size number
  ---@param bold? boolean
  ---@return number
  function M.measure(line, size, bold)
    return tonumber(ask("measure", line, size, bold and "bold" or "")) + 0.0
  end

  ---@param figure moonlab.plot.Figure
  ---@param format "png"|"pdf"
  ---@param scale number
  ---@return string bytes
  function M.render(figure, format, scale)
    local shapes, pixels = {}, {}
    for i, shape in ipairs(figure) do
      shapes[i] = {}
      for field in FIELDS:gmatch("%S+") do
        shapes[i][field] = shape[field]
      end
      if shape.kind == "image" then
        table.insert(pixels, shape.pixels)
      end
    end
    local drawing = { width = figure.width, height = figure.height, scale = scale, shapes = shapes }
    return ask(format, json.encode(drawing), table.concat(pixels))
  end

  ---@param source string A graph in Graphviz's language.
  ---@return string json
  function M.graphviz(source)
    return ask("graphviz", source)
  end

  return M
end
