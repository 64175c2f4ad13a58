local files = require("moonlab.support.files")
local helper = require("support.helper")

local function saved(thing, name, options)
  local path = helper.folder() .. "/" .. name
  plot.save(thing, path, options)
  return files.read(path)
end

local net, given = prob.load("burglary"), { JohnCalls = true, MaryCalls = true }
local hmm, seen = prob.load("umbrella"), { "umbrella", "umbrella", "none" }

it("each result has a picture with its figures", function()
  for _, case in ipairs({
    { net, "Earthquake" },
    { prob.query(net, "Burglary", { given = given }), "0.284" },
    { prob.query(net, "Burglary", { given = given }), "probability", { view = "bars" } },
    { prob.marginals(net, { given = given }), "0.761" },
    { prob.explain(net, { given = given }), "0.3014" },
    { select(2, prob.independent(net, "JohnCalls", "MaryCalls")), "An active path" },
    { prob.decide(prob.load("oil")), "22.5" },
    { prob.information(prob.load("picnic"), "Forecast"), "7.8" },
    { hmm, "0.7" },
    { prob.load("corridor", { map = ("D.."):rep(5) }), "0.9" },
    { prob.filter(hmm, seen), "rain" },
    { prob.filter(hmm, seen), "0.883", { view = "cells" } },
    { prob.viterbi(hmm, seen), "The likeliest path" },
    { prob.baum_welch(hmm, seen), "log probability" },
    { prob.stationary(hmm), "In the long run" },
  }) do
    assert.matches(case[2], saved(case[1], "a.svg", case[3]), 1, true)
  end
end)

it("each traced call has a page of its steps", function()
  local function query(method)
    return prob.query(
      prob.load("sprinkler"),
      "Rain",
      { given = { WetGrass = true }, method = method, samples = 9, seed = 1, trace = true }
    )
  end
  for _, case in ipairs({
    { query("elimination"), "Sum out Cloudy" },
    { query("enumeration"), "added to their case" },
    { query("rejection"), "so it is kept" },
    { query("weighting"), "weight" },
    { query("gibbs"), "Markov blanket" },
    { prob.explain(net, { given = given, trace = true }), "Maximise out Alarm" },
    { prob.smooth(hmm, seen, { trace = true }), "message from the later steps" },
    { prob.particles(hmm, seen, { trace = true }), "resample" },
    { prob.viterbi(hmm, seen, { trace = true }), "follow the path back" },
  }) do
    assert.matches(case[2], saved(case[1], "a.html"), 1, true)
  end
end)
