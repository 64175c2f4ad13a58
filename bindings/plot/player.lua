-- Plays an animation on standard output.
local animations = require("moonlab.plot.animation")
local colour = require("moonlab.support.colour")
local system = require("moonlab.native.system")
local terminal = require("moonlab.plot.terminal")
local text = require("moonlab.support.text")

local HIDE_CURSOR, SHOW_CURSOR, UP, CLEAR_LINE, CLEAR_BELOW = "\27[?25l", "\27[?25h", "\27[%dA", "\27[K", "\27[J"
local LONGEST_SLEEP = 0.05

---@param animation moonlab.plot.Animation
---@param index integer
---@return string
local function caption(animation, index)
  return ("%d/%d  %s"):format(index, #animation.frames, animation.sentences[index])
end

---Into a file or a pipe, each frame follows the last.
---@param animation moonlab.plot.Animation
local function list(animation)
  print(animation.title)
  for index, frame in ipairs(animation.frames) do
    print(("\n%s\n%s"):format(caption(animation, index), frame))
  end
end

---In short sleeps, so that Ctrl-C is answered at once.
---@param seconds number
local function wait(seconds)
  while seconds > 0 do
    system.sleep(math.min(seconds, LONGEST_SLEEP))
    seconds = seconds - LONGEST_SLEEP
  end
end

---Each frame is written over the last. A line that wrapped or scrolled away would spoil that, so frames are cut to fit.
---@param animation moonlab.plot.Animation
---@param columns integer
---@param rows integer
local function play(animation, columns, rows)
  local screen, drawn = { width = columns - 1, coloured = colour.wanted() }, 0
  local _ <close> = setmetatable({}, {
    __close = function()
      io.stdout:write(SHOW_CURSOR):flush()
    end,
  })
  print(animation.title)
  for index = 1, #animation.frames do
    local lines = text.lines(terminal.text(animations.scene(animation, index), screen))
    local height = math.max(1, math.min(#lines, rows - 3))
    lines[height + 1] = text.cut(caption(animation, index), math.max(2, screen.width))
    wait(index > 1 and 1 / animation.speed or 0)
    io.stdout:write(drawn > 0 and UP:format(drawn) or HIDE_CURSOR)
    io.stdout:write(table.concat(lines, CLEAR_LINE .. "\n", 1, height + 1), CLEAR_LINE, "\n", CLEAR_BELOW):flush()
    drawn = height + 1
  end
end

---@param animation moonlab.plot.Animation
return function(animation)
  local columns, rows = system.terminal(1)
  if columns and os.getenv("TERM") ~= "dumb" then
    play(animation, columns, rows)
  else
    list(animation)
  end
end
