local helper = require("support.helper")

local function in_scratch(words)
  return helper.moonlab(words, { folder = helper.folder(), seconds = 220 })
end

describe("every function", function()
  it("survives a sample of spoilt calls, and words its errors", function()
    local run = in_scratch({ helper.root .. "/tests/lua/robustness/run.lua", "20" })
    assert.equal(0, run.code, run.errors)
    assert.is_true(tonumber(run.errors:match("(%d+) functions")) > 400)
  end)
end)

describe("a call in a coroutine", function()
  it("works however little room the stack has left", function()
    local iris = data.load("iris")
    local row, models =
      iris:row(1), { tree.cart(iris), tree.forest(iris, { trees = 2 }), learn.kmeans(iris, { k = 2 }) }
    for _, model in ipairs(models) do
      for filled = 0, 100 do
        local predict = coroutine.wrap(function(...) -- luacheck: ignore 212
          return (model:predict(row))
        end)
        assert.equal(model:predict(row), predict(table.unpack({}, 1, filled)))
      end
    end
  end)
end)

describe("a method", function()
  local result = search.bfs(search.load("jugs"), { trace = true })

  it("explains a dot for the colon", function()
    helper.raises(function()
      result.table()
    end, "calls_spec.lua:", "table is a method of a search.Result: write x:table(...), with a colon.")
  end)

  it("serves a table that inherits it", function()
    assert.equal(result:table(), setmetatable({}, { __index = result }):table())
  end)

  it("still has its help", function()
    assert.matches("Result:table", (require("moonlab.help").text(result.table)), 1, true)
  end)
end)

describe("a mistake is worded", function()
  local gap, claims_more =
    { 1, 2, nil, 4 }, setmetatable({ 1 }, {
      __len = function()
        return 1 << 40
      end,
    })
  local one_long = {
    __len = function()
      return 1
    end,
  }
  local no_moves = minimax.load("eleven")
  function no_moves.actions()
    return setmetatable({}, getmetatable(claims_more))
  end
  for wording, call in pairs({
    ["the path must be the name of a file or folder"] = { data.images, "" },
    ['got "a\\000b"'] = { moonlab.load, "a\0b" },
    ["tree has a gap"] = { minimax.tree, gap },
    ["its nodes, from 1 to 3, and 9 is none"] = { minimax.plain, minimax.tree({ 1, 2 }), { state = 9 } },
    ["moonlab.queue: the items must be a list"] = { moonlab.queue, { a = 1 } },
    ["the fitnesses must be"] = { ga.shares, claims_more },
    ["from {1, 1} to {2, 1}, got {3, 1}"] = { rl.grid("S +").actions, { 3, 1 } },
    ["actions(state) returned no action"] = { minimax.match, no_moves, { players = { "random", "random" } } },
    ["pixel 2 has other channels"] = { neural.filter, { { 1, 1 } }, { { { 1 }, setmetatable({ 1, 2 }, one_long) } } },
    ["x must be a whole number"] = { search.grid("SG").cost, search.grid("SG"), 1.5, 1 },
  }) do
    it(wording, function()
      helper.raises(function()
        call[1](table.unpack(call, 2))
      end, "calls_spec.lua:", wording)
    end)
  end
end)

describe("a set or a queue", function()
  it("takes the whole of a column with gaps", function()
    local column = data.parse("a,b\n1,x\n?,x\n3,y"):column("a")
    assert.same({ { 1, 3 }, { 1, 3 } }, { moonlab.set(column):list(), moonlab.queue(column):list() })
  end)
end)

describe("a result of evolution", function()
  it("prints the same after its problem is given another genome", function()
    local problem = { genome = ga.bits(4), fitness = rawlen }
    local result = ga.evolve(problem, { generations = 1 })
    local before = tostring(result)
    problem.genome = ga.reals(2, 0, 1)
    assert.equal(before, tostring(result))
  end)
end)

describe("a tree written by hand", function()
  it("takes a class that is a whole float", function()
    assert.equal(2, tree.new({ "sky", sun = 1.0, rain = 2.0 }):predict({ sky = "rain" }))
  end)
end)
