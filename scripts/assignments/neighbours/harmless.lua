-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "point) < M.distance", slips = { "< becomes <=" }, reason = "No distances tie." },
  { code = "distance < least", slips = { "< becomes <=" }, reason = "No distances tie." },
  { code = "distance > greatest", slips = { "> becomes >=" }, reason = "No distances tie." },
  { code = "votes[class] > votes[winner]", slips = { "> becomes >=" }, reason = "No final votes tie." },
  { code = "or 0) + 1", slips = { "0 becomes 1", "1 becomes 2" }, reason = "The classes keep their order." },
  { code = "table.unpack(points[1])", slips = { "1 becomes 2" }, reason = "Any point will do as the first centre." },
}
