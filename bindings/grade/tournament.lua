-- Students' agents as players. Each has a confined process, with a copy of the game to search in.
local assignments = require("moonlab.grade.assignment")
local confined = require("moonlab.grade.runner.confined")
local files = require("moonlab.support.files")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

-- No submission's file has such a name, since those that begin with a dot are left out.
local GAME, AGENT = ".game.lua", ".agent.lua"

local AGENT_SOURCE = [[
local run, game_path, agent_path = ...
local game, agent = run(game_path), run(agent_path, "agent")
local play = type(agent) == "table" and agent.play or agent
assert(type(play) == "function", "the submission must return { play = function(game, state) ... end }")
return function(state)
  return (play(game, state))
end]]

---A player whose process starts when it is first needed, and again after it has been stopped.
---@param submission moonlab.grade.Submission
---@param limits moonlab.grade.Limits
---@param filter string?
---@return fun(game: any, state: any): any
local function player_for(submission, limits, filter)
  local runner, play
  return function(_, state)
    if submission.fault then
      error(submission.fault, 0)
    elseif not (runner and play) or runner.stop then
      local _ <close> = runner
      play, runner = nil, confined.new(submission.files, limits, filter)
      play = runner.run(AGENT, runner.run, GAME, submission.main)
    end
    runner:reset_clock()
    local ok, action = pcall(play, state)
    if not ok then
      error(text.cut(tostring(action):match("[^\n]*"), 200), 0)
    end
    return action
  end
end

---@param name string A game of the library, or a file.
---@param class moonlab.grade.Submission[]
---@param given table
---@return moonlab.minimax.Tournament
function M.run(name, class, given)
  local minimax, is_file = require("moonlab.minimax"), files.kind(name) == "file"
  local game = is_file and require("moonlab.support.scripts").load(name)() or minimax.load(name)
  local source = is_file and files.read(name) or ("return require(%q)({})"):format("moonlab.games." .. name)
  local limits =
    options.merge(assignments.DEFAULT_LIMITS, { seconds = given.seconds or 1, allow = given.allow })
  limits.withhold = given.withhold[1] and given.withhold or { "minimax" }
  table.insert(limits.allow, "minimax.load")
  assignments.check_withheld("--withhold", limits.withhold)
  assignments.check_withheld("--allow", limits.allow)

  ---@type string?, table<string, any>
  local filter, players = confined.filter(given.unconfined), { ["(random)"] = given.random and "random" }
  for _, submission in ipairs(class) do
    submission.files[GAME], submission.files[AGENT] = source, AGENT_SOURCE
    players[submission.name] = player_for(submission, confined.fit_to_machine(limits), filter)
  end
  return minimax.tournament(
    game,
    { players = players, games = given.games, opening = given.opening or 2, seed = given.seed }
  )
end

return M
