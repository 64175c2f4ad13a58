-- Which learners can be stepped through.
return { Clusters = require("moonlab.learn.views.clusters").steps }
