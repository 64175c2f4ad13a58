-- The calls that make a Prolog program.
local declare = require("moonlab.support.declare")
local library = require("moonlab.support.library")
local options = require("moonlab.support.options")
local programs = require("moonlab.logic.program")
local settings = require("moonlab.logic.settings")

declare.call({
  name = "logic.program",
  help = "A knowledge base from clauses in Prolog's syntax. The options are for its directives.",
  example = [=[
local kb = logic.program [[ on(a, b). on(b, c). above(X, Y) :- on(X, Y). above(X, Y) :- on(X, Z), above(Z, Y). ]]
print(kb:proof("above(a, c)"))]=],
  takes = { { "text", options.string() } },
  options = settings.LIMITS,
  gives = "moonlab.logic.Program",
  run = function(text, chosen)
    return programs.new("logic.program", text, chosen)
  end,
})

declare.call({
  name = "logic.read",
  help = "A knowledge base from a file of clauses, in UTF-8. The options are for its directives.",
  example = [[
local path = os.tmpname()
assert(io.open(path, "w")):write("likes(sam, tea)."):close()
print(logic.read(path):ask("likes(sam, What)"))
os.remove(path)]],
  takes = { { "path", options.path } },
  options = settings.LIMITS,
  gives = "moonlab.logic.Program",
  run = function(path, chosen)
    return programs.new(path, require("moonlab.support.files").read(path), chosen)
  end,
})

declare.call({
  name = "logic.load",
  help = "One of the library's programs.",
  example = [[print(logic.load("blocks"):ask("above(a, X)"))]],
  takes = { { "name", options.choice(library.names("programs", "pl")) } },
  gives = "moonlab.logic.Program",
  run = function(name)
    return programs.new(name, require("moonlab.native.embedded").read("scripts/programs/" .. name .. ".pl"), {})
  end,
})
