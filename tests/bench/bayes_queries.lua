-- Prints ten queries for each Bayes net in a folder, with their posteriors. Each peer checks its answers against those.
-- Usage: moonlab tests/bench/bayes_queries.lua FOLDER > FOLDER/answers.tsv
print("network", "target", "evidence", "posterior")
for _, file in ipairs(require("moonlab.support.files").list(arg[1])) do
  local name = file:match("^(.*)%.bif$")
  local net = name and prob.read(arg[1] .. "/" .. file)
  for _ = 1, net and 10 or 0 do
    -- Evidence from a sample is never impossible.
    local sample, unused = net:sample(1):row(1), { table.unpack(net.variables) }
    local target, given, evidence, posterior = table.remove(unused, math.random(#unused)), {}, {}, {}
    for i = 1, math.min(math.random(3, 7), #unused // 2) do
      local variable = table.remove(unused, math.random(#unused))
      given[variable], evidence[i] = sample[variable], variable .. "=" .. tostring(sample[variable])
    end
    local distribution = prob.query(net, target, { given = given }).distribution
    for i, value in ipairs(net:values(target)) do
      posterior[i] = ("%s=%.10f"):format(value, distribution[value])
    end
    print(name, target, table.concat(evidence, ";"), table.concat(posterior, ";"))
  end
end
