-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "math.random() < chance", slips = { "< becomes <=" }, reason = "A draw all but never equals the chance." },
  { code = "score > greatest", slips = { "> becomes >=" }, reason = "Ties may go either way." },
  { code = "{ score = 0 }", slips = { "0 becomes 1", "0 becomes -1" }, reason = "Every path gains the same." },
  { code = "return 0", slips = { "0 becomes 1", "0 becomes -1" }, reason = "Every path gains the same." },
  { code = "predicted[to] + belief", slips = { "+ becomes -" }, reason = "Every sign changes, which scaling undoes." },
}
