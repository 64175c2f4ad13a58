local helper = require("support.helper")
local open_terminal = require("support.terminal")

describe("plot.play", function()
  it("lists the frames where there is no terminal", function()
    local output = helper.moonlab({ "-e", 'plot.play({ "a", "b" })' }).output
    assert.equal("2 states\n\n1/2  State 1.\na\n\n2/2  State 2.\nb\n", output)
  end)

  it("draws each frame over the last, and cuts what would not fit", function()
    local code = 'plot.play({ ("wide"):rep(40) .. ("\\n"):rep(80) .. "x", "tall", "last" }, { speed = 100 })'
    local terminal <close> = open_terminal({ "-e", code })
    assert.matches("^last\n+3/3  State 3.\nended with 0", (terminal:await("ended"):gsub("^3 states\n", "")))
  end)

  it("shows a maze in square cells, and gives the cursor back at Ctrl-C", function()
    local code = 'plot.play(search.astar(search.load("pantry")), { speed = 0.1 })'
    local terminal <close> = open_terminal({ "-e", code }, { "NO_COLOR=1" })
    terminal:await("\n##M     ##    %. ##\n.*1/17")
    assert.equal("0\n", terminal:tmux("display-message", "-p", "#{cursor_flag}"))
    terminal:press("C-c")
    terminal:await("ended with 130")
    assert.equal("1\n", terminal:tmux("display-message", "-p", "#{cursor_flag}"))
  end)
end)
