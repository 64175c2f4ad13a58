-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "g = 0", slips = { "0 becomes 1" }, reason = "Every cost rises alike." },
  { code = "return 0", slips = { "0 becomes 1" }, reason = "Every priority rises alike." },
  { code = "longest = {}, 0", slips = { "0 becomes 1" }, reason = "No line is empty." },
  { code = "i - 1 do", slips = { "1 becomes 0" }, reason = "No tile is less than itself." },
  { code = "tiles[earlier] < tile", slips = { "< becomes <=" }, reason = "No two tiles are equal." },
  { within = "M.better", reason = "The heuristic is weaker, and never too high. This step pays for its result." },
}
