---Regression, classifiers, clusters and components, and the honest scoring of any learner.
---@class moonlab.learn
local M = {}

require("moonlab.learn.linear")
require("moonlab.learn.classifiers")
require("moonlab.learn.logistic")
require("moonlab.learn.svm")
require("moonlab.learn.kmeans")
require("moonlab.learn.mixture")
require("moonlab.learn.hierarchy")
require("moonlab.learn.pca")
require("moonlab.learn.validation")
require("moonlab.learn.judging")
require("moonlab.learn.chain")
require("moonlab.learn.steps")
require("moonlab.learn.text.logistic")
require("moonlab.learn.text.multinomial")
require("moonlab.learn.text.ngram")

return require("moonlab.support.declare").export("learn", M)
