-- Slips in the solution that change nothing that the brief asks for.
return {
  {
    code = "examples[1].class, 0",
    slips = { "0 becomes 1" },
    reason = "Where each class has one example, the first will do.",
  },
  { code = "#group > most", slips = { "> becomes >=" }, reason = "Ties may go either way." },
  { code = "gain > best_gain", slips = { "> becomes >=" }, reason = "Ties may go either way." },
  { code = "best_gain = 1,", reason = "The first attribute replaces it." },
  { code = "{}, 0, -math.huge", slips = { "0 becomes 1" }, reason = "The first cut replaces it." },
  {
    code = "table.sort(values)",
    slips = { "the line is dropped" },
    reason = "moonlab's pairs gives numbers in order.",
  },
  {
    code = "example[name] <= cut",
    slips = { "<= becomes <", "<= becomes >=" },
    reason = "No value equals a cut, and the two sides may swap names.",
  },
  { code = "PRICE_OF_A_LEAF = 1.5", reason = "This step is judged by its result, which is still good enough." },
  { within = "prune", reason = "This step is judged by its result, which is still good enough." },
}
