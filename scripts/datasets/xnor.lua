-- The truth table of XNOR: y is 1 when an even number of its inputs are 1.
return require("moonlab.data.makers").gate("xnor", 2, function(on)
  return on % 2 == 0
end)
