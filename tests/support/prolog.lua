-- Asks moonlab and SWI-Prolog the same questions, and compares all that they print.
local helper = require("support.helper")
local logic = require("moonlab.logic")
local programs = require("moonlab.process.programs")

local M = {}

-- Prints each answer, or the error, with its variables named in order. SWI-Prolog's strings are atoms here.
local SHOW = [[
show_answers(Goal, Shown) :-
    catch(forall(Goal, show_term(Shown)), Ball,
        ( Ball = error(Error, _) -> show_term(error(Error)) ; show_term(threw(Ball)) )),
    write('%end\n').
show_term(Term) :- without_strings(Term, Plain), copy_term(Plain, Copy), numbervars(Copy, 0, _), writeq(Copy), nl.
without_strings(T, U) :-
    ( string(T) -> atom_string(U, T)
    ; compound(T) -> T =.. [F|As], maplist(without_strings, As, Bs), U =.. [F|Bs] ; U = T ).
]]
local HEADER = ":- encoding(utf8).\n:- style_check(-singleton), set_stream(user_output, encoding(utf8)).\n"

local function showing(goal)
  local names, seen = {}, {}
  for name in goal:gsub("0'.", ""):gsub("'[^']*'", ""):gsub('"[^"]*"', ""):gmatch("%f[%w_]%u%w*") do
    if not seen[name] then
      seen[name] = true
      table.insert(names, name)
    end
  end
  return ("show_answers((%s), [%s])"):format(goal, table.concat(names, ", "))
end

-- Gives a line for each goal on which the two differ, and how many goals had an answer that is no error.
function M.differences(program, goals)
  local questions = {}
  for i, goal in ipairs(goals) do
    questions[i] = (":- %s.\n"):format(showing(goal))
  end
  local path = helper.file("program.pl", HEADER .. program .. "\n" .. SHOW .. table.concat(questions))
  -- SWI-Prolog asks the locale what is a letter.
  local run = programs.run({ "swipl", "-q", "-f", "none", "-g", "halt", path }, { environment = { "LC_ALL=C.UTF-8" } })
  local next_of_theirs = run.output:gmatch("(.-%%end\n)")
  local printed = {}
  local options = { output = function(text) table.insert(printed, text) end, seconds = 20 }
  local kb, differences, answered = logic.program(program .. "\n" .. SHOW, options), {}, 0
  for _, goal in ipairs(goals) do
    local ok, problem = pcall(kb.ask, kb, showing(goal), options)
    local ours, theirs = ok and table.concat(printed) or problem, next_of_theirs()
    printed = {}
    if ours ~= theirs then
      table.insert(differences, ("%s\n  ours:   %s\n  theirs: %s"):format(goal, ours, theirs or run.errors))
    elseif ours:find("^%[") then
      answered = answered + 1
    end
  end
  return differences, answered
end

return M
