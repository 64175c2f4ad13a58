-- Writes a page for each call of the library that can be stepped through, into the working folder. It finds them by
-- running every descriptor's example with a trace, and fails if some kind that has steps was never met.
local choose = require("moonlab.plot.choose")
local descriptors = require("moonlab.help.declared").descriptors()
local kinds = require("moonlab.support.kinds")

local met, results = {}, {}

local function save(name, thing)
  if type(thing) == "table" and choose.steps(thing, { nodes = 60 }) then
    plot.save(thing, name .. ".html")
    met[kinds.of(thing)] = true
  end
end

for _, descriptor in ipairs(descriptors) do
  local run = descriptor.run
  local is_traced = descriptor.options and descriptor.options.trace
  function descriptor.run(...)
    if not is_traced then
      return run(...)
    end
    local settings = select(-1, ...)
    settings.trace = true
    settings.episodes = settings.episodes and math.min(settings.episodes, 2)
    results[descriptor] = run(...)
    return results[descriptor]
  end
end

for _, descriptor in ipairs(descriptors) do
  if descriptor.options and descriptor.options.trace and not descriptor.needs_files then
    local globals = setmetatable({ print = function() end }, { __index = _G })
    assert(load(descriptor.example, "=" .. descriptor.name, "t", globals))()
    save(descriptor.name:gsub(":", "."), results[descriptor])
  end
end

-- Pictures that those examples do not draw.
save("grid", search.astar(search.grid("S" .. ("."):rep(38) .. "G"):problem()))
save("boards", minimax.alphabeta(minimax.load("tictactoe"), { depth = 2 }))
save("steepest", ga.climb(ga.load("queens", { free = true }), { steepest = true, restarts = 1 }))
save("tour", ga.evolve(ga.load("salesman"), { generations = 5 }))
save("taxi", rl.q_learning(rl.load("taxi"), { episodes = 1, steps = 40 }))
save("pantry", plot.animation(search.astar(search.load("pantry", { maze = "medium" })), { speed = 100 }))
save("route", plot.animation(search.astar(search.load("romania")), { speed = 0.1 }))
save("line", plot.animation(minimax.best(minimax.load("tictactoe"))))

for path in pairs(package.preload) do
  local module = path:match("^moonlab%.(%w+)%.views%.steps$")
  for name in pairs(module and require(path) or {}) do
    assert(not name:find("^%u%l") or met[module .. "." .. name], ("no example gives a %s.%s"):format(module, name))
  end
end
