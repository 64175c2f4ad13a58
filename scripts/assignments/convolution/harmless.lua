-- Slips in the solution that change nothing that the brief asks for.
return {
  { code = "#map // size, #map[1] // size", slips = { "// becomes /" }, reason = "A loop rounds its limit down." },
  { code = "wrong + 0.5", slips = { "0.5 becomes 1.0" }, reason = "One more wrong pixel gives 0, which is not above." },
  { code = "pattern[i] * pattern[j]", slips = { "* becomes /" }, reason = "To divide by 1 or -1 is to multiply." },
  { code = "weight * units[j]", slips = { "* becomes /" }, reason = "To divide by 1 or -1 is to multiply." },
  { code = "sum * units[i]", slips = { "* becomes /" }, reason = "To divide by 1 or -1 is to multiply." },
}
