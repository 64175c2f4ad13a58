---Decision trees and random forests that show their work.
---@class moonlab.tree
local M = {}

require("moonlab.tree.learners")

return require("moonlab.support.declare").export("tree", M)
