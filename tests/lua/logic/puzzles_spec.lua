-- The wumpus world, and knights and knaves.
local files = require("moonlab.support.files")
local helper = require("support.helper")

describe("the wumpus world", function()
  it("lets the textbook's conclusions be drawn, and no more", function()
    local cave = logic.wumpus()
    assert.same({ breeze = true, stench = true, glitter = true }, cave:percepts(2, 3))
    local early, later = cave:knowledge({ { 1, 1 }, { 2, 1 } }), cave:knowledge({ { 1, 1 }, { 2, 1 }, { 1, 2 } })
    assert.is_true(logic.entails(early, "~P1,2 & (P2,2 | P3,1)").entailed)
    assert.is_false(logic.entails(early, "P2,2").entailed or logic.entails(early, "~P2,2").entailed)
    assert.is_true(logic.entails(later, "W1,3 & P3,1 & ~P2,2 & ~W2,2", { method = "resolution" }).entailed)
  end)

  it("is explored as in the textbook", function()
    local run = logic.explore(logic.wumpus())
    assert.same({ "gold", 10, 1000 - 10 - 2 }, { run.status, run.moves, run.score })
    assert.matches("go +1,2 +stench +~P2,2 ~P1,3 W1,3 P3,1", run:table())
  end)

  it("never kills a careful agent, who proves only what is so", function()
    local endings = {}
    for seed = 1, 60 do
      local cave = logic.wumpus({ seed = seed, size = 2 + seed % 4, chance = 0.1 })
      local truth = { [("W%d,%d"):format(table.unpack(cave.wumpus))] = true }
      for _, pit in ipairs(cave.pits) do
        truth[("P%d,%d"):format(table.unpack(pit))] = true
      end
      for _, risk in ipairs({ false, true }) do
        local run = logic.explore(cave, { risk = risk })
        assert(risk or run.status ~= "dead")
        for _, step in ipairs(run.steps) do
          endings[run.status], endings[step.action] = true, true
          for _, literal in ipairs(step.proved) do
            assert((truth[literal:match("[^~]+")] or false) == not literal:find("~"), literal)
          end
        end
      end
    end
    assert.is_true(endings.gold and endings.stuck and endings.dead and endings.shoot and endings.risk)
  end)

  it("refuses a square that it lacks, and a deadly start", function()
    helper.raises(function()
      logic.wumpus({ pits = { { 5, 1 } } })
    end, "{5, 1} is no square", "from 1 to 4")
    helper.raises(function()
      logic.wumpus({ wumpus = { 1, 1 } })
    end, "the agent starts")
  end)

  it("has a page of steps", function()
    local path = helper.folder() .. "/cave.html"
    plot.save(logic.explore(logic.wumpus()), path)
    assert.matches("It goes to 1,2, which it has proved safe, and feels a stench.", files.read(path), 1, true)
  end)
end)

describe("knights and knaves", function()
  it("have one solution, several or none", function()
    assert.same({ A = false, B = true }, logic.knights({ A = "~A & ~B" }).solution)
    assert.equal("There are 2 solutions:\nA is a knave.\nA is a knight.", tostring(logic.knights({ A = "A" })))
    assert.matches("paradox", tostring(logic.knights({ A = "~A" })))
  end)

  it("lie in each thing that they say", function()
    assert.same({ A = false, B = false, C = false }, logic.knights({ A = { "B", "C", "false" } }).solution)
  end)

  it("are made up with just one solution, by brute force too", function()
    for seed = 1, 30 do
      local puzzle = logic.islanders({ people = 2 + seed % 5, seed = seed })
      local island = logic.knights(puzzle)
      assert.equal(1, logic.truth_table(island.sentences).models)
      for speaker, said in pairs(puzzle) do
        assert.equal(island.solution[speaker], logic.evaluate(said, island.solution))
      end
      assert.equal(tostring(puzzle), tostring(logic.islanders({ people = 2 + seed % 5, seed = seed })))
    end
  end)

  it("get their mistakes explained", function()
    helper.raises(function()
      logic.knights({ Ann = "Bob &" })
    end, "what Ann says, column 6")
    helper.raises(function()
      logic.knights({ "Bob" })
    end, "no name for a speaker")
  end)
end)
