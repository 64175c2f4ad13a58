-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "found[sentence] = true", slips = { "true becomes false" }, reason = "Only the keys are read." },
  { within = "add_symbols", code = "return", reason = "ipairs finds no parts in a string." },
  { within = "M.counterexample", code = "return false", slips = { "the line is dropped" }, reason = "Nil does too." },
  { code = "#clause < #shortest", slips = { "< becomes <=" }, reason = "Any shortest clause will do." },
}
