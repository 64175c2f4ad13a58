-- Evolving a sentence.
local TARGET = "METHINKS IT IS LIKE A WEASEL"

return {
  genome = ga.symbols(#TARGET, "ABCDEFGHIJKLMNOPQRSTUVWXYZ "),
  fitness = function(genes)
    local text = table.concat(genes)
    local score = 0
    for i = 1, #text do
      if text:byte(i) == TARGET:byte(i) then score = score + 1 end
    end
    return score
  end,
}
