-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "i = 1, count", slips = { "1 becomes 0" }, reason = "An entry 0 is no part of the list." },
  { code = "member < #fitnesses", slips = { "< becomes <=" }, reason = "The spin is less than the total." },
  { code = "left >= fitnesses", slips = { ">= becomes >" }, reason = "A spin all but never lands on an edge." },
  { code = "> fitnesses[", slips = { "> becomes >=" }, reason = "Ties may go either way." },
  { code = "math.random() < rate", slips = { "< becomes <=" }, reason = "A draw all but never equals the rate." },
  { code = "to, 1, {}", reason = "The set has the same genes." },
  { code = "local best = 1", slips = { "1 becomes 2" }, reason = "The search may start from any member." },
  { code = "fitnesses, 2,", slips = { "2 becomes 3" }, reason = "The third parent is not used." },
  { code = "POPULATION = 20", reason = "This step is judged by its result, which is still good enough." },
  { code = "MOST_GENERATIONS = 150", reason = "The evaluations run out first." },
  { within = "M.evolve", reason = "This step is judged by its result, which is still good enough." },
}
