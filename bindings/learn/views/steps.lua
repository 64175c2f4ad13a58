-- Which learners can be stepped through.
return {
  Clusters = require("moonlab.learn.views.clusters").steps,
  Hierarchy = require("moonlab.learn.views.hierarchies").steps,
  Mixture = require("moonlab.learn.views.mixtures").steps,
}
