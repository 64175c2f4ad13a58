-- The options of a question.
local options = require("moonlab.support.options")

local M = {}

M.MOST_MEGABYTES = 4096

---For anything that runs goals, a text's directives included.
M.LIMITS = {
  seconds = options.seconds,
  max_inferences = options.cap(1):describe("The most calls of predicates."),
  megabytes = options.cap(1, 1024, M.MOST_MEGABYTES):describe("Memory for terms and open choices; 4,096 at most."),
  loop_check = options.boolean(true):describe("Raise when the search is going round in a circle."),
  output = options.func():describe("Takes what the program prints; `io.write` by default.", "fun(text: string)"),
  seed = options.seed,
}

M.QUESTION = options.merge(M.LIMITS, {
  with = options.table():describe("Lua values for some of the query's variables, by name.", "table<string, any>"),
})

M.SOLVE = options.merge(M.QUESTION, {
  limit = options.cap(1, 1000000):describe("Stop after this many answers."),
  proofs = options.boolean(false):describe("Keep each answer's proof."),
  trace = options.boolean(false):describe("Keep every step."),
})

return M
