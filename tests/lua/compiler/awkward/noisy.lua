-- Betting strategies for a game like blackjack, scored by playing random hands.
local function card()
  return math.min(10, math.random(13))
end

local function hand(sticks_at)
  local shown, mine = card(), card() + card()
  while mine < sticks_at[shown] do mine = mine + card() end
  if mine > 21 then return -1 end
  local dealer = shown
  repeat dealer = dealer + card() until dealer >= 17
  if dealer > 21 or mine > dealer then return math.random() < 0.05 and 1.5 or 1 end
  return mine == dealer and 0 or -1
end

return {
  genome = ga.integers(10, 10, 21),
  fitness = function(sticks_at)
    local won = 0
    for _ = 1, 30 do won = won + hand(sticks_at) * math.random(1, 3) end
    return won / 30
  end,
}
