-- Kalah. A move sows the seeds of one of your pits, one by one, into the next pits and your own store.
-- A last seed in your store earns another turn. One in an empty pit of yours takes any seeds opposite.
-- When either side is empty, each player keeps the seeds on their own side, and the one with more wins.
-- An action is a pit, counted from 1 in the direction of sowing.
local options = require("moonlab.support.options")

local OPTIONS = { pits = options.integer(1, 26, 6), seeds = options.integer(1, 100, 4) }

---@param given? {pits: integer?, seeds: integer?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("kalah", given, OPTIONS)
  local pits, seeds = chosen.pits, chosen.seeds

  -- The board lists player 1's pits and store, and then player 2's.
  local places, all_seeds = 2 * (pits + 1), 2 * pits * seeds
  local game = { name = "Kalah", start = { board = {}, turn = 1 }, range = { -1, 1 } }
  for place = 1, places do
    game.start.board[place] = place % (pits + 1) == 0 and 0 or seeds
  end

  local function store_of(player)
    return player * (pits + 1)
  end

  local function seeds_in_pits(board, player)
    local count = 0
    for place = store_of(player) - pits, store_of(player) - 1 do
      count = count + board[place]
    end
    return count
  end

  function game.player(state)
    return state.turn
  end

  function game.actions(state)
    local before_first, moves = store_of(state.turn - 1), {}
    for pit = 1, pits do
      if state.board[before_first + pit] > 0 then
        moves[#moves + 1] = pit
      end
    end
    return moves
  end

  function game.result(state, pit)
    local board, player = { table.unpack(state.board) }, state.turn
    local store, place = store_of(player), store_of(player - 1) + pit
    local in_hand = board[place]
    board[place] = 0
    while in_hand > 0 do
      place = place % places + 1
      if place ~= store_of(3 - player) then
        board[place] = board[place] + 1
        in_hand = in_hand - 1
      end
    end
    local opposite = places - place
    if place >= store - pits and place < store and board[place] == 1 and board[opposite] > 0 then
      board[store] = board[store] + board[opposite] + 1
      board[place], board[opposite] = 0, 0
    end
    return { board = board, turn = place == store and player or 3 - player }
  end

  function game.utility(state)
    local board = state.board
    local first_side = seeds_in_pits(board, 1)
    if first_side > 0 and seeds_in_pits(board, 2) > 0 then
      return nil
    end
    local lead = 2 * (board[store_of(1)] + first_side) - all_seeds
    return lead > 0 and 1 or lead < 0 and -1 or 0
  end

  -- Scaled so that a win is worth more than any lead.
  function game.evaluate(state)
    return (state.board[store_of(1)] - state.board[store_of(2)]) / (all_seeds + 1)
  end

  function game.show(state)
    local board, top, bottom = state.board, "", ""
    for pit = 1, pits do
      top = top .. ("%3d"):format(board[places - pit])
      bottom = bottom .. ("%3d"):format(board[pit])
    end
    local stores = ("%3d%s%4d"):format(board[store_of(2)], ("   "):rep(pits), board[store_of(1)])
    return ("   %s      player 2, from the right\n%s\n   %s      player 1, from the left"):format(top, stores, bottom)
  end

  return game
end
