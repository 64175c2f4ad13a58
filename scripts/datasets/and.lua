-- The truth table of AND: y is 1 when all of its inputs are 1.
return require("moonlab.data.makers").gate("and", 2, function(on, inputs)
  return on == inputs
end)
