-- The dice game Pig, with a shallow copy of a record.
local TARGET = 30
local function with(s, changes)
  local n = {}
  for k, v in pairs(s) do n[k] = v end
  for k, v in pairs(changes) do n[k] = v end
  return n
end

return {
  start = { score = { 0, 0 }, pot = 0, who = 1, rolling = false },
  player = function(s) return s.rolling and "chance" or s.who end,
  actions = function(s) return s.pot > 0 and { "roll", "hold" } or { "roll" } end,
  chances = function()
    local faces = {}
    for face = 1, 6 do faces[face] = { face, 1 / 6 } end
    return faces
  end,
  result = function(s, a)
    if a == "roll" then
      return with(s, { rolling = true })
    elseif a == "hold" then
      local score = { s.score[1], s.score[2] }
      score[s.who] = score[s.who] + s.pot
      return with(s, { score = score, pot = 0, who = 3 - s.who })
    elseif a == 1 then
      return with(s, { pot = 0, who = 3 - s.who, rolling = false })
    end
    return with(s, { pot = s.pot + a, rolling = false })
  end,
  utility = function(s)
    if s.score[1] >= TARGET then return 1 elseif s.score[2] >= TARGET then return -1 end
  end,
  evaluate = function(s) return (s.score[1] - s.score[2]) / TARGET end,
}
