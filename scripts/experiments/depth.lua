-- Does looking further ahead play better? Each depth meets a player that looks two moves ahead.
return {
  title = "Search depth against playing strength in Connect Four",
  grid = { depth = { 1, 2, 3, 4, 5, 6 } },
  seeds = 10,
  run = function(p)
    local match = minimax.match(minimax.load("connect4"), {
      players = { minimax.player("best", { depth = p.depth }), minimax.player("best", { depth = 2 }) },
      games = 10,
      opening = 4, -- random first moves, or every game would be the same
    })
    return { score = match.score }
  end,
}
