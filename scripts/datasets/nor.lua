-- The truth table of NOR: y is 1 when none of its inputs is 1.
return require("moonlab.data.makers").gate("nor", 2, function(on)
  return on == 0
end)
