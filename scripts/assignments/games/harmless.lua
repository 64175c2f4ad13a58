-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "and 1 or -1\n  local best", slips = { "1 becomes 2" }, reason = "Only the sign matters." },
  { code = "sign * value > sign", slips = { "> becomes >=" }, reason = "Ties may go either way." },
  { code = "alpha >= beta", slips = { ">= becomes >" }, reason = "The brief allows both." },
  { within = "M.choose", reason = "It still blocks, and still finds each win within five moves." },
  { within = "M.play", reason = "The starter gives it, for tournaments. It is not marked." },
}
