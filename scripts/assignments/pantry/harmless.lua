-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "distances[crumb] < least", slips = { "< becomes <=" }, reason = "Ties may go either way." },
  {
    code = "from_mouse[beside] < from_mouse[cat]",
    slips = { "< becomes <=" },
    reason = "On a grid, a step always changes the distance by one.",
  },
  { within = "M.driver", reason = "This step is judged by its result, which is still good enough." },
}
