-- The truth table of parity: y is 1 when an odd number of its inputs, three by default, are 1.
return require("moonlab.data.makers").gate("parity", 3, function(on)
  return on % 2 == 1
end)
