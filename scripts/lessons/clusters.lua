-- Finding clusters: k-means, a step at a time
local lesson = require("moonlab.lesson")

local points = data.parse("x,y\n1,1\n2,1\n1,3\n4,4\n7,5\n8,6\n7,7")
local start = { { x = 1, y = 1 }, { x = 4, y = 4 } }
local run = learn.kmeans(points, { columns = { "x", "y" }, start = start, trace = true })

lesson.step("Each point joins the nearest centre")
lesson.say("We want to sort these points into two groups, and nobody tells us how. We guess a centre for each:")
lesson.print(points)
lesson.show(run, { step = 1 })
lesson.ask({
  question = "How many of the points are nearer to centre 1, at (1, 1), than to centre 2, at (4, 4)?",
  answer = run.trace[1].sizes[1],
  why = "The closest call is (1, 3). Its squared distances are 0 + 4 and 9 + 1, so it joins centre 1.",
})
lesson.show(run, { step = 2 })

lesson.step("Each centre moves to the mean")
lesson.ask({
  question = "Where does centre 2 move? Type its x and its y.",
  answer = { run.trace[2].centres[2].x, run.trace[2].centres[2].y },
  within = 0.05,
  why = "Its four points have the mean x (4 + 7 + 8 + 7) / 4, and the mean y (4 + 5 + 6 + 7) / 4.",
})
lesson.show(run, { step = 3 })
lesson.say([[The two steps take turns until no point changes its cluster. Neither can raise the inertia, the sum of the
  squared distances from the points to their centres, so that must happen.]])
lesson.print(run:table())

lesson.step("The start matters")
local blobs = data.load("blobs", { rows = 200, classes = 5, seed = 1 }):select("x1", "x2")
local best, worst
for seed = 1, 20 do
  local found = learn.kmeans(blobs, { k = 5, start = "random", restarts = 1, seed = seed })
  if not best or found.inertia < best.inertia then
    best = found
  end
  if not worst or found.inertia > worst.inertia then
    worst = found
  end
end
lesson.say("Of 20 runs from random points, the worst ends with an inertia of {}:", worst.inertia)
lesson.show(worst)
lesson.say("The best has {}. So by default k-means spreads its first centres, and tries several starts.", best.inertia)
lesson.show(best)

lesson.step("How many clusters?")
local inertias = {}
for k = 1, 9 do
  inertias[k] = learn.kmeans(blobs, { k = k, seed = 1 }).inertia
end
lesson.ask({
  question = "These points came from 5 sources. Do 9 clusters have a lower inertia than 5?",
  answer = inertias[9] < inertias[5],
  why = "More centres are always nearer, so the inertia cannot choose k. Look for the elbow in its curve.",
})
lesson.show(plot.line(inertias, { x_label = "k", y_label = "inertia" }))
