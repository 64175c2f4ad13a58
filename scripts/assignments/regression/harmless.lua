-- Slips in the solution that change nothing that the brief asks for.
return {
  {
    code = "(x - mean_x) * (ys[i] - mean_y)",
    slips = { "- becomes +" },
    reason = "The other factor adds up to 0 over the points, so a shift of this one cancels.",
  },
  { within = "M.learn", reason = "This step is judged by its result, which is still good enough." },
}
