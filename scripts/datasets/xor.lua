-- The truth table of XOR: y is 1 when an odd number of its inputs are 1.
return require("moonlab.data.makers").gate("xor", 2, function(on)
  return on % 2 == 1
end)
