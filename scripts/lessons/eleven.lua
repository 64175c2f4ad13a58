-- The game of eleven: write its rules, solve it, play it
local lesson = require("moonlab.lesson")

local eleven = {
  start = { sticks = 11, turn = 1 },
  range = { -1, 1 },
  player = function(state)
    return state.turn
  end,
  actions = function(state)
    return { table.unpack({ 1, 2, 3 }, 1, math.min(3, state.sticks)) }
  end,
  result = function(state, take)
    return { sticks = state.sticks - take, turn = 3 - state.turn }
  end,
  utility = function(state)
    if state.sticks == 0 then -- the other player has just taken the last
      return state.turn == 1 and 1 or -1
    end
  end,
  show = function(state)
    return state.sticks .. " left"
  end,
}

---@param sticks integer
---@return moonlab.minimax.Result
local function solve(sticks)
  return minimax.best(eleven, { state = { sticks = sticks, turn = 1 } })
end

lesson.step("A small game first")
lesson.say([[Two players take 1 to 3 sticks in turn, and whoever takes the last one loses. This is every game
  that can be played with 4 sticks: 1 is a win for the first player, and -1 a loss.]])
lesson.show(minimax.plain(eleven, { state = { sticks = 4, turn = 1 }, trace = true }))

lesson.step("Which piles lose?")
lesson.ask({
  question = "There are 5 sticks, and it is your turn. Can you force a win?",
  answer = solve(5).value > 0,
  why = "You must leave 4, 3 or 2. From each of those, the other player can leave you the last stick.",
})
local rows, losing = {}, {}
for sticks = 1, 13 do
  local best = solve(sticks)
  rows[sticks] = { sticks, best.value > 0 and "wins, by taking " .. best.action or "loses" }
  if best.value < 0 then
    table.insert(losing, sticks)
  end
end
lesson.table({ "sticks", "the player to move" }, rows)
lesson.say("The mover loses at {}: that is, at 4k + 1 sticks.", table.concat(losing, ", "))

lesson.step("The winning rule")
local opening = solve(11).action
lesson.say("From 11, take {}. Then see how the machine answers:", opening)
local answers = {}
for taken = 1, 3 do
  answers[taken] = { taken, solve(11 - opening - taken).action }
end
lesson.table({ "they take", "it takes" }, answers)
lesson.say("It answers x with 4 − x, so that each round takes four sticks, and the last is left for them.")
lesson.write({
  task = "Write take(sticks): how many to take from a pile that can be won, with no search.",
  name = "take",
  solution = "function take(sticks) return (sticks - 1) % 4 end",
  check = function(take)
    for sticks = 2, 16 do
      local best = solve(sticks)
      if best.value > 0 and take(sticks) ~= best.action then
        return false, ("take(%d) gives %s, but only taking %d wins."):format(sticks, take(sticks), best.action)
      end
    end
    return true
  end,
  why = "It leaves 4k + 1 sticks. In Lua, % is the remainder of a division.",
})

if lesson.agrees("Play against the machine? You go first.") then
  minimax.play(eleven)
end
