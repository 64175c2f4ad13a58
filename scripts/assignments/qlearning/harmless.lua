-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "i = 2, #actions", slips = { "2 becomes 1" }, reason = "The first action is no better than itself." },
  { code = "> worth(q, state, best)", slips = { "> becomes >=" }, reason = "Ties may go either way." },
  { code = "math.random() < epsilon", slips = { "< becomes <=" }, reason = "A draw all but never equals epsilon." },
  { within = "M.master", reason = "This step is judged by its result, which is still good enough." },
}
