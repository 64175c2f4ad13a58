-- The calls that judge learners and models.
require("moonlab.learn.judging.comparison")
require("moonlab.learn.judging.curves")
require("moonlab.learn.judging.importance")
require("moonlab.learn.judging.report")
require("moonlab.learn.judging.score")
require("moonlab.learn.judging.silhouette")
require("moonlab.learn.judging.tuning")
