-- The truth table of NAND: y is 1 when not all of its inputs are 1.
return require("moonlab.data.makers").gate("nand", 2, function(on, inputs)
  return on < inputs
end)
