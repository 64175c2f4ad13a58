-- The built-in lessons, in the order of a course.
local embedded = require("moonlab.native.embedded")

local M = {}

M.PARTS = {
  { title = "First", "tour" },
  { title = "Symbols and search", "eliza", "hanoi", "spaces", "heuristics", "constraints", "propositional", "logic" },
  { title = "Games", "eleven", "minimax" },
  { title = "Uncertainty", "bayes", "markov" },
  { title = "Learning", "kinds", "regression", "ockham", "trees", "curve", "judging", "ensembles", "margins" },
  { title = "Learning without labels", "clusters", "components" },
  { title = "Acting", "values", "qlearning", "agent", "cartpole" },
  { title = "Neural nets", "units", "perceptron", "layers", "backprop", "hopfield", "writer", "convolution" },
  { title = "Nets of your own design", "gradients", "autoencoder", "attention" },
  { title = "Applications", "digits", "phonemes", "speech", "spam" },
  { title = "Evolution", "climbing", "genetic", "salesman" },
  { title = "Games that learn", "tuning", "alphazero" },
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
