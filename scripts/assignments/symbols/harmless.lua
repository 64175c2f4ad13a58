-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "if extended then", slips = { "the condition always holds" }, reason = "Inserting nil adds nothing." },
}
