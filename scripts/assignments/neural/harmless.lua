-- Slips in the solution that change nothing that the brief asks for.
return {
  {
    code = "i = 1, #examples[1].inputs",
    slips = { "1 becomes 0", "1 becomes 2" },
    reason = "A weight 0 is never read, and all examples are as wide.",
  },
  { within = "M.xor", reason = "These weights compute exclusive or too." },
  { within = "M.learn", reason = "This step is judged by its result, which is still good enough." },
}
