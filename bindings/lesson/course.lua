-- The built-in lessons, in a part for each week of the course that docs/teaching.md lays out.
local embedded = require("moonlab.native.embedded")

local M = {}

M.PARTS = {
  { title = "Symbols and rules", "tour", "eliza", "hanoi", "logic" },
  { title = "Search", "spaces", "heuristics" },
  { title = "Games", "eleven", "minimax" },
  { title = "Constraints", "constraints" },
  { title = "Logic", "propositional" },
  { title = "Local search and evolution", "climbing", "genetic", "salesman", "tuning" },
  { title = "Probability", "bayes", "markov", "spam" },
  { title = "Regression", "regression", "ockham", "judging" },
  { title = "Decision trees", "trees", "curve", "ensembles" },
  { title = "Neighbours and clusters", "kinds", "clusters", "components" },
  { title = "Neural nets", "units", "perceptron", "layers", "backprop", "margins", "gradients" },
  {
    title = "Nets that see and remember",
    "convolution",
    "digits",
    "hopfield",
    "writer",
    "phonemes",
    "speech",
    "autoencoder",
    "attention",
  },
  { title = "Reinforcement learning", "values", "qlearning", "agent", "cartpole", "alphazero" },
}

---@param name string
---@return string? source Nil when there is no such lesson.
function M.source(name)
  return embedded.read("scripts/lessons/" .. name .. ".lua")
end

---A lesson's first line is a comment that says what it shows.
---@param name string
---@return string
function M.summary(name)
  return assert(M.source(name)):match("^%-%- ([^\n]*)")
end

---@return string[]
function M.names()
  local names = {}
  for _, part in ipairs(M.PARTS) do
    table.move(part, 1, #part, #names + 1, names)
  end
  return names
end

return M
