-- Each variable depends on the two before it, and every third is given.
local function ladder(count)
  local entries, given = {}, {}
  for i = 1, count do
    local parents = { i > 1 and "V" .. i - 1 or nil, i > 2 and "V" .. i - 2 or nil }
    entries[i] = { "V" .. i, parents = parents, table = function(near) return near and 0.7 or 0.2 end }
    given["V" .. i] = i % 3 == 0 or nil
  end
  return { entries = entries, net = prob.network(entries), given = given, last = "V" .. count }
end

local function query(method)
  return function(input)
    return prob.query(input.net, "V1", { given = input.given, method = method, samples = 1000, seed = 1 })
  end
end

local sequence_calls = {}
for _, name in ipairs({ "filter", "smooth", "predict", "viterbi", "particles" }) do
  sequence_calls["prob." .. name] = function(seen) return tostring(prob[name](prob.load("casino"), seen)) end
end
sequence_calls["prob.baum_welch"] = function(seen) return prob.baum_welch(prob.load("casino"), seen, { rounds = 5 }) end

return {
  {
    along = "variables of a Bayes net",
    size = 200,
    prepare = ladder,
    calls = {
      ["prob.network"] = function(input) return prob.network(input.entries) end,
      ["prob.query"] = query("elimination"),
      ["prob.query, weighting"] = query("weighting"),
      ["prob.query, Gibbs"] = query("gibbs"),
      ["prob.explain"] = function(input) return prob.explain(input.net, { given = input.given }) end,
      ["prob.independent"] = function(input) return prob.independent(input.net, "V1", input.last) end,
      ["prob.fit"] = function(input) return prob.fit(input.net, input.net:sample(1000)) end,
      ["prob.read"] = function(input, folder)
        input.net:write(folder .. "/a.bif")
        return prob.read(folder .. "/a.bif")
      end,
    },
  },
  {
    along = "observations",
    size = 20000,
    prepare = function(length) return (prob.load("casino"):sample(length, { seed = 1 })) end,
    calls = sequence_calls,
  },
}
