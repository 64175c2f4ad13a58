local data = require("moonlab.data")
local helper = require("support.helper")
local rl = require("moonlab.rl")
local tree = require("moonlab.tree")

describe("the learning agent", function()
  it("learns to drive the taxi nearly as well as the best plan", function()
    local taxi, agent = rl.load("taxi"), rl.agent()
    local history, plan = agent:train(taxi, { episodes = 1500, seed = 1 }).history, rl.value_iteration(taxi)
    assert.is_true(history[1].reward < -100)
    local earned, possible = 0, 0
    for seed = 1, 30 do
      local ride = agent:episode(taxi, { seed = seed })
      assert.is_true(ride.ended)
      earned, possible = earned + ride.reward, possible + plan:episode({ seed = seed }).reward
    end
    assert.near(possible / 30, earned / 30, 1)
    local start = { x = 1, y = 1, passenger = "A", destination = "C" }
    local ride = plan:episode({ start = start })
    assert.same({ "pick up", "down", "down", "down", "down", "drop off" }, ride.actions)
    assert.matches("^@ %. # %. B\n.*passenger: aboard, bound for C$", ride:frames()[2])
  end)

  it("runs on four parts of the user's own", function()
    local agent = rl.agent({
      knowledge = { heard = {} },
      performance = function()
        return "right"
      end,
      problem_generator = function(self)
        return #self.knowledge.heard == 0 and "up" or nil
      end,
      critic = function(_, experience)
        return experience.new_state[1]
      end,
      learning = function(self, experience)
        table.insert(self.knowledge.heard, experience.action .. experience.feedback)
      end,
    })
    local training = agent:train(rl.grid("S.+"), { episodes = 1, trace = true })
    assert.same({ "up1", "right2", "right3" }, agent.knowledge.heard)
    assert.matches("1  {1, 1}  right +up +%-0.04 +1\n", training:table())
  end)

  it("follows its critic, and not the world", function()
    local function contrary(_, experience)
      return experience.new_actions[1] and -0.1 or -experience.reward
    end
    local world, agent = rl.grid("+.S.-"), rl.agent({ critic = contrary })
    agent:train(world, { episodes = 100, seed = 1 })
    assert.same({ "right", "right" }, agent:episode(world).actions)
  end)

  it("names the part that is at fault", function()
    local messages = { performance = "performance(agent, state, actions) chose nil", critic = "returned nil" }
    for part, message in pairs(messages) do
      helper.raises(function()
        rl.agent({ [part] = load(""), epsilon = 0 }):train(rl.grid("S+"))
      end, "agents_spec.lua:", message)
    end
  end)
end)

describe("the reflex agent", function()
  it("recalls what it was taught, and induces the rest", function()
    local agent = rl.reflex(tree.id3)
    agent:learn({ light = "red", wet = true }, "stop")
    agent:learn({ light = "red", wet = false }, "stop")
    agent:learn({ light = "green", wet = false }, "go")
    assert.same({ "go", "recalled" }, { agent:act({ wet = false, light = "green" }) })
    assert.same({ "go", "induced" }, { agent:act({ light = "green", wet = true }) })
    agent:learn({ light = "green", wet = false }, "creep")
    assert.same({ "creep", "induced" }, { agent:act({ light = "green", wet = true }) })
    assert.equal("A reflex agent that remembers 3 examples.", tostring(agent))
  end)

  it("gives back actions that are numbers or booleans as they were", function()
    for _, actions in ipairs({ { 10, 20 }, { false, true } }) do
      local agent = rl.reflex(tree.cart({ depth = 2 }))
      agent:learn({ heat = 5 }, actions[1])
      agent:learn({ heat = 30 }, actions[2])
      assert.same({ actions[1], "induced" }, { agent:act({ heat = 8 }) })
      assert.same({ actions[1], "recalled" }, { agent:act({ heat = 5.0 }) })
    end
  end)

  it("takes any learner, and asks it again only after a new example", function()
    local fits = 0
    local function last_seen(examples)
      fits = fits + 1
      return {
        predict = function()
          return examples:row(#examples)[examples.target]
        end,
      }
    end
    local examples = data.table({ columns = { "x", "do" }, rows = { { 1, "a" }, { 2, "b" } } })
    local agent = rl.reflex(last_seen, examples)
    assert.same({ "a", "recalled" }, { agent:act(examples:row(1)) })
    assert.same({ "b", "b", 1 }, { (agent:act({ x = 3 })), (agent:act({ x = 4 })), fits })
    agent:learn({ x = 9 }, "c")
    assert.same({ "c", 2 }, { (agent:act({ x = 3 })), fits })
  end)

  it("explains mistakes", function()
    local agent = rl.reflex(tree.id3)
    helper.raises(function()
      agent:act({ light = "red" })
    end, "no example to go by")
    helper.raises(function()
      agent:learn({ "red" }, "stop")
    end, "a percept is written { name = value }")
  end)
end)

describe("a policy that changes what it is given", function()
  it("changes nothing in the episode", function()
    local world = rl.load("pantry")
    local tidy = rl.episode(world, function(_, ways) return ways[#ways] end, { seed = 2 })
    local untidy = rl.episode(world, function(state, ways)
      table.remove(state.crumbs)
      return table.remove(ways)
    end, { seed = 2 })
    assert.same({ tidy.states, tidy.rewards }, { untidy.states, untidy.rewards })
  end)
end)
