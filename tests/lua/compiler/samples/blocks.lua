-- The blocks world: stacks that grow and shrink, and actions spelled as text.
return {
  start = { { "C", "A", "F" }, { "E", "B", "G" }, { "D" } },
  goal = { { "A", "B", "C", "D", "E", "F", "G" }, {}, {} },
  actions = function(stacks)
    local moves = {}
    for from = 1, #stacks do
      for to = 1, #stacks do
        if from ~= to and #stacks[from] > 0 then
          table.insert(moves, string.format("%d->%d", from, to))
        end
      end
    end
    return moves
  end,
  result = function(stacks, move)
    local from, to = move:match("(%d)%->(%d)")
    local new = moonlab.copy(stacks)
    table.insert(new[tonumber(to)], table.remove(new[tonumber(from)]))
    return new
  end,
}
