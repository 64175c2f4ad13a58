-- The truth table of OR: y is 1 when any of its inputs is 1.
return require("moonlab.data.makers").gate("or", 2, function(on)
  return on > 0
end)
