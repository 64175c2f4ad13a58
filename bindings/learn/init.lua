---Regression, neighbours, naive Bayes and clusters, and the honest scoring of any learner.
---@class moonlab.learn
local M = {}

require("moonlab.learn.linear")
require("moonlab.learn.classifiers")
require("moonlab.learn.kmeans")
require("moonlab.learn.validation")
require("moonlab.learn.judging")

return require("moonlab.support.declare").export("learn", M)
