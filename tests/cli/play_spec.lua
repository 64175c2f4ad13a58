local helper = require("support.helper")
local terminal = require("support.terminal")

local function play(arguments, input)
  local run = helper.moonlab({ "-e", "minimax.play(" .. arguments .. ")" }, { input = input, seconds = 60 })
  assert.same({ 0, "" }, { run.code, run.errors })
  return run.output
end

describe("minimax.play", function()
  it("is won at eleven by taking 2 and then making up fours", function()
    assert.matches("You won in 6 moves.\n$", play('minimax.load("eleven"), { opponent = "plain" }', "2\n3\n3\n"))
  end)

  it("lets the machine begin, and win", function()
    local output = play('minimax.load("eleven"), { human = 2 }', "1\n1\n1\n")
    assert.matches("The machine plays 2%..*The machine won", output)
  end)

  it("asks again, gives hints, takes moves back, and stops at the end of the input", function()
    local output = play('minimax.load("eleven")', "7\n\nundo\nhint\n1\nundo\n")
    assert.matches("not one of the moves.*no move to take back.*best: play 2.*%(11%).*Stopped after 0 moves", output)
  end)

  it("reads moves as people type them", function()
    local nim = 'minimax.load("nim", { heaps = { 1, 2 } }), { opponent = "human" }'
    assert.matches("Player 1 won in 3 moves", play(nim, " 2  1\r\n{1,1}\n#1\n"))
    assert.matches("X 4, O 1", play('minimax.load("othello"), { depth = 1 }', "D3\nquit\n"))
  end)

  it("rolls fresh dice unless it has a seed", function()
    local function dice(options)
      return play('minimax.load("pig", { goal = 500 }), { depth = 1, ' .. options .. " }", ("roll\n"):rep(30))
    end
    assert.not_equal(dice(""), dice(""))
    assert.equal(dice("seed = 1"), dice("seed = 1"))
  end)

  it("prompts on a terminal, and stops at Ctrl-C", function()
    local screen <close> = terminal({ "-e", 'minimax.play(minimax.load("connect4"), { seconds = 100 })' })
    screen:await("Your move %(1, 2, 3, 4, 5, 6, 7%):")
    screen:enter("4")
    screen:await("depth %d+")
    screen:press("C-c")
    assert.not_matches("forfeit", screen:await("ended with 130"))
  end)
end)
