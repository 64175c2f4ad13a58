---Decision trees, random forests and boosted trees that show their work.
---@class moonlab.tree
local M = {}

require("moonlab.tree.learners")
require("moonlab.tree.adaboost")
require("moonlab.tree.boost")

return require("moonlab.support.declare").export("tree", M)
