-- A plan, a game or an episode as frames. For the kind "rl.Episode", rl/views/frames.lua has `Episode`: a function
-- that gives its storyboard.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local MOST_FRAMES, MOST_COLUMNS, MOST_ROWS = 5000, 200, 100

---What a module says of a run.
---@class moonlab.plot.Storyboard
---@field title string
---@field states any[] From the start on.
---@field sentence fun(index: integer): string What led to that state.
---@field show? fun(state: any): string
---@field frame? fun(index: integer): string In place of `show`, when the text tells of earlier states too.
---@field looks? table As the script gave them.
---@field picture? fun(index: integer): table What a page shows in place of the text.

---A run that can be played. `plot.save` writes it as a page that plays, or with `step` one frame as a picture.
---@class moonlab.plot.Animation
---@field title string What was run, and how it ended.
---@field frames string[] Each state as text.
---@field sentences string[] What led to each.
---@field speed number Frames in a second.
---@field package scene moonlab.plot.ScenePicture What the frames' pictures share.
---@field package pictures? fun(index: integer): table
local Animation = kinds.define("plot.Animation", function(animation)
  return ("An animation of %s. %s\n%s"):format(
    text.count(#animation.frames, "frame"),
    animation.title,
    animation.frames[#animation.frames]
  )
end)

local LOOK = {
  shape = options.choice(require("moonlab.plot.pictures.scene").SHAPES, "letter"),
  colour = options.custom('a colour, such as "blue" or "#3d5a80"', palette.parse, "black"),
}

---@param caller string
---@param given any
---@return table<string, moonlab.plot.Look>?
local function checked_looks(caller, given)
  if given == nil then
    return nil
  end
  local looks = {}
  for symbol, look in pairs(options.argument(caller, "looks", given, options.table())) do
    if type(symbol) ~= "string" or utf8.len(symbol) ~= 1 then
      errors.raise("%s: each key of looks must be one character, got %s.", caller, show.brief(symbol))
    end
    looks[symbol] = options.check(("%s: looks[%q]"):format(caller, symbol), look, LOOK)
    looks[symbol].colour = palette.parse(looks[symbol].colour)
  end
  return looks
end

---@param caller string
---@param run any
---@return moonlab.plot.Storyboard
local function storyboard_of(caller, run)
  local module, name = tostring(kinds.of(run)):match("^(%l+)%.(%a+)$")
  local path = ("moonlab.%s.views.frames"):format(module)
  local maker = package.preload[path] and require(path)[name]
  if maker then
    return maker(run, caller)
  elseif type(run) ~= "table" or kinds.of(run) or run[1] == nil then
    local wanted = "Give a plan from search, a game from minimax, an episode from rl, or a list of states."
    errors.raise("%s: %s cannot be played.\n%s", caller, show.brief(run), wanted)
  end
  local function sentence(index)
    return ("State %d."):format(index)
  end
  return { title = text.count(#run, "state"), states = run, sentence = sentence }
end

---@param shown string
---@return string frame With nothing in it that would move a terminal's cursor.
local function tidied(shown)
  local lines = text.lines(text.valid(shown))
  for i = 1, math.min(#lines, MOST_ROWS) do
    lines[i] = text.cut(lines[i]:gsub("\27%[[%d;]*m", ""):gsub("%c", " "), MOST_COLUMNS)
  end
  return table.concat(lines, "\n", 1, math.min(#lines, MOST_ROWS))
end

---@param caller string
---@param run any
---@param settings { show: function?, looks: table?, speed: number?, title: string? }
---@return moonlab.plot.Animation
function M.new(caller, run, settings)
  if getmetatable(run) == Animation then
    if settings.show or settings.looks then
      errors.raise("%s: an animation is drawn already. Give show and looks to plot.animation.", caller)
    end
    return setmetatable(options.merge(run, settings), Animation)
  end
  local board = storyboard_of(caller, run)
  if #board.states > MOST_FRAMES then
    local advice = "%s: this has %s states, and an animation at most %s. Play a shorter run, or a list of some."
    errors.raise(advice, caller, text.number(#board.states), text.number(MOST_FRAMES))
  end
  local show_state = settings.show or board.show
  -- The rules' looks are for the rules' own text.
  local looks = checked_looks(caller, settings.looks or (not settings.show and board.looks) or nil)
  local scene, frames, sentences = { form = "scene", columns = 1, rows = 1, looks = looks, lines = {} }, {}, {}
  for i, state in ipairs(board.states) do
    local shown = (show_state and show_state(state)) or (board.frame and board.frame(i)) or state
    shown = type(shown) == "string" and shown or show.screen(shown, 60)
    frames[i], sentences[i] = tidied(shown), tidied(board.sentence(i)):gsub("\n", " ")
    for row, line in ipairs(text.lines(frames[i])) do
      scene.columns, scene.rows = math.max(scene.columns, text.width(line)), math.max(scene.rows, row)
    end
  end
  return setmetatable({
    title = tidied(settings.title or board.title):gsub("\n", " "),
    frames = frames,
    sentences = sentences,
    speed = settings.speed or (looks and 6 or 2),
    scene = scene,
    pictures = not (settings.show or settings.looks) and board.picture or nil,
  }, Animation)
end

---A frame as its text says, which suits a terminal.
---@param animation moonlab.plot.Animation
---@param index integer
---@return moonlab.plot.ScenePicture
function M.scene(animation, index)
  return options.merge(animation.scene, { lines = text.lines(animation.frames[index]) })
end

---A frame for a page or a file.
---@param animation moonlab.plot.Animation
---@param index integer
---@return table picture
function M.picture(animation, index)
  return animation.pictures and animation.pictures(index) or M.scene(animation, index)
end

return M
