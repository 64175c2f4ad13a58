-- A picture as the bytes of each kind of file.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.plot")
local pictures = require("moonlab.plot.pictures")

local PIXELS_A_POINT, MOST_PIXELS, LONGEST_SIDE, LONGEST_PAGE = 2, 4e7, 16000, 16384

---@type table<string, fun(picture: table, thing: any, settings: table): string>
local M = {}

function M.svg(picture)
  return require("moonlab.plot.svg").write(pictures.figure(picture))
end

function M.png(picture)
  local figure = pictures.figure(picture)
  local fitting = math.min(
    math.sqrt(MOST_PIXELS / figure.width / figure.height),
    LONGEST_SIDE / math.max(figure.width, figure.height)
  )
  return native.render(figure, "png", math.min(PIXELS_A_POINT, fitting))
end

function M.pdf(picture)
  local figure = pictures.figure(picture)
  if math.max(figure.width, figure.height) > LONGEST_PAGE then
    errors.raise("plot.save: this picture is larger than a PDF page can be. Draw fewer nodes, or save it as .svg.")
  end
  return native.render(figure, "pdf", 1)
end

function M.dot(picture)
  if picture.form ~= "graph" then
    errors.raise("plot.save: only graphs and trees can be saved as .dot. Save this as .svg, .png or .pdf.")
  end
  return require("moonlab.plot.dot").write(picture)
end

function M.txt(picture)
  return require("moonlab.plot.terminal").text(picture, { width = 80, coloured = false }) .. "\n"
end

function M.html(picture, thing, settings)
  local count, step_at = require("moonlab.plot.choose").steps(thing, settings)
  return require("moonlab.plot.stepper")(picture, count, step_at, settings)
end

return M
