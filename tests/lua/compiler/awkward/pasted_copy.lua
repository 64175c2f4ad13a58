-- Towers of Hanoi, with the deep copy that everybody pastes.
local function deepcopy(orig, seen)
  seen = seen or {}
  local copy
  if type(orig) == "table" then
    if seen[orig] then
      copy = seen[orig]
    else
      copy = {}
      seen[orig] = copy
      for key, value in next, orig, nil do
        copy[deepcopy(key, seen)] = deepcopy(value, seen)
      end
      setmetatable(copy, deepcopy(getmetatable(orig), seen))
    end
  else
    copy = orig
  end
  return copy
end

local DISCS = 9
local first = {}
for disc = DISCS, 1, -1 do table.insert(first, disc) end

return {
  start = { pegs = { first, {}, {} } },
  goal = function(state) return #state.pegs[3] == DISCS end,
  actions = function(state)
    local moves = {}
    for from, source in ipairs(state.pegs) do
      for to, target in ipairs(state.pegs) do
        if #source > 0 and from ~= to and (#target == 0 or target[#target] > source[#source]) then
          table.insert(moves, { from = from, to = to })
        end
      end
    end
    return moves
  end,
  result = function(state, move)
    local new = deepcopy(state)
    table.insert(new.pegs[move.to], table.remove(new.pegs[move.from]))
    return new
  end,
}
