-- Records what 0.1.0 promises, for tests/cli/release_spec.lua. Run it with that release's own program:
--   RELEASE/build/moonlab tests/reference/release.lua RELEASE tests/fixtures/0.1.0
local answers = dofile("tests/support/answers.lua")
local catalogue = require("moonlab.help.catalogue")
local files = require("moonlab.support.files")
local programs = require("moonlab.support.programs")

local release, out = arg[1], arg[2]

-- The value as Lua, with sorted keys and every digit.
local function source_of(value)
  if math.type(value) == "float" and value - value == 0 then
    return (("%.17g"):format(value):gsub("^%-?%d+$", "%0.0"))
  elseif type(value) ~= "table" then
    return ("%q"):format(value)
  end
  local named = {}
  for key, item in pairs(value) do
    if math.type(key) ~= "integer" or key < 1 or key > #value then
      table.insert(named, ("[%s]=%s"):format(source_of(key), source_of(item)))
    end
  end
  table.sort(named)
  local items = {}
  for i = 1, #value do
    items[i] = source_of(value[i])
  end
  return "{" .. table.concat(table.move(named, 1, #named, #items + 1, items), ",") .. "}"
end

local function write(name, text)
  files.make_folder(files.folder_of(out .. "/" .. name))
  files.write(out .. "/" .. name, text)
end

-- The manual: each page's examples.
for _, folder in ipairs({ "", "docs/", "docs/reference/" }) do
  for _, name in ipairs(files.list(release .. "/" .. folder)) do
    local blocks = {}
    local page = name:find("%.md$") and files.read(release .. "/" .. folder .. name) or ""
    for block in page:gmatch("\n```lua\n.-\n```") do
      table.insert(blocks, (block:gsub("%-%->", "--"))) -- There an arrow began a remark, and not the exact output.
    end
    if blocks[1] then
      write("manual/" .. folder:gsub("^docs/", ""):gsub("/", "-") .. name, table.concat(blocks):sub(2) .. "\n")
    end
  end
end

-- The reference: a line for each function, with its options, and for each type, with its fields.
local function field_names(class)
  local names = {}
  for _, field in ipairs(class and catalogue.inherited(class, "fields") or {}) do
    if not field.name:find("^[_[]") and not field.text:find("^Private") then
      table.insert(names, (field.name:gsub("%?$", "")))
    end
  end
  return names
end

-- These calls share one table of options in the reference, and each takes only some of it.
local SUBJECTS = { search = search.load("romania"), minimax = minimax.load("eleven"), ["ga:shares"] = { 1 } }

local function is_taken(owner, name, option)
  local subject = SUBJECTS[owner] or SUBJECTS[owner .. ":" .. name]
  if not subject then
    return true
  end
  local _, complaint = pcall(_G[owner][name], subject, { [option] = io.stdout })
  return not tostring(complaint):find("option")
end

local function holds_options(class)
  return class.name:find("Options$") or class.name:find("%.Limits$") or class.name:find("%.Sampling$")
    or class.name:find("%.StreamTraining$")
end

local function line_of_call(owner, member)
  local words = { owner .. ":" .. member.name }
  for _, parameter in ipairs(member.parameters) do
    local class = catalogue.class(parameter.type:match("moonlab%.[%w_.]*"))
    for _, option in ipairs(class and holds_options(class) and field_names(class) or {}) do
      if is_taken(owner, member.name, option) then
        table.insert(words, option)
      end
    end
  end
  return table.concat(words, " ")
end

local lines, seen = {}, { [catalogue.class("tree.Parts")] = true } -- That one is private.
for _, name in ipairs(catalogue.modules) do
  local module = catalogue.class(name)
  for _, class in ipairs({ module, table.unpack(catalogue.reached(module)) }) do
    if not seen[class] and not holds_options(class) and not class.type then
      seen[class] = true
      local owner = catalogue.short(class.name)
      local fields = table.concat({ owner, table.unpack(field_names(class)) }, " ")
      -- The reference gives a map the `converged` of clusters, which it never had.
      table.insert(lines, owner == "neural.Map" and fields:gsub(" converged", "") or fields)
      for _, member in ipairs(catalogue.inherited(class, "members")) do
        table.insert(lines, line_of_call(owner, member))
      end
    end
  end
end
write("names.txt", table.concat(lines, "\n") .. "\n")

-- Numbers, levels, a missing value of each, and a truth value.
local TRIPS = [[
km,sky,cost,late,go
1,sun,2.5,false,walk
2,rain,3.5,true,bus
?,sun,1.5,false,walk
8,fog,9.5,true,bus
5,?,4.5,false,cycle
9,sun,8,false,cycle
3,fog,3,true,walk
7,rain,7.5,true,bus
4,sun,5,false,cycle
6,rain,6,true,bus
]]

local trips, costs = data.parse(TRIPS), data.parse(TRIPS, { target = "cost" })
local numbers, digits = costs:select({ "km", "cost" }), data.load("digits"):split(0.03, { seed = 1 })
local trip = { km = 3.5, sky = "rain", cost = 4, late = false, go = "bus" }
local PREDICT = { { "predict", trip }, { "predict", { sky = "fog", late = true, cost = 1, go = "walk" } } }
local CLASSIFY = { { "probabilities", trip }, table.unpack(PREDICT) }
local TREE = { { "text" }, { "rules" }, { "explain", trip }, table.unpack(PREDICT) }
local NET = { { "weights" }, { "activations", trip }, table.unpack(PREDICT) }
local LOGIC = { { "truth" }, { "table" } }
local wave = { 0, 0.5, 0.9, 1, 0.9, 0.5, 0, -0.5, -0.9, -1, -0.9, -0.5, 0, 0.5, 0.9, 1 }

local function net(d, ...)
  return neural.train(d, { layers = { ... }, epochs = 3 })
end

local function writer(cell)
  local settings = { cell = cell, hidden = 4, embedding = 3, steps = 5, sequence = 4 }
  local calls = { { "weights" }, { "next", "né", 3 }, { "bits", "né ou" } }
  return { neural.text(("né ou pas né, "):rep(5), settings), calls }
end

local MODELS = {
  id3 = { tree.id3(trips), TREE },
  c45 = { tree.c45(trips, { min_leaf = 1 }), { { "probabilities", trip }, table.unpack(TREE) } },
  cart = { tree.cart(trips), { { "pruning_path" }, table.unpack(TREE) } },
  regression_tree = { tree.cart(costs, { depth = 2 }), TREE },
  by_hand = { tree.new({ "sky", sun = "walk", rain = "bus", fog = "cycle" }), { { "text" }, { "predict", trip } } },
  forest = { tree.forest(trips, { trees = 3 }), CLASSIFY },
  regression_forest = { tree.forest(costs, { trees = 3 }), PREDICT },
  bayes = { learn.bayes(trips), CLASSIFY },
  knn = { learn.knn(trips, { k = 3 }), { { "nearest", trip }, table.unpack(CLASSIFY) } },
  regression_knn = { learn.knn(costs, { k = 2 }), PREDICT },
  majority = { learn.majority(trips), CLASSIFY },
  mean = { learn.majority(costs), PREDICT },
  linear = { learn.linear(costs), PREDICT },
  polynomial = { learn.polynomial(numbers, { degree = 3 }), PREDICT },
  kmeans = { learn.kmeans(trips, { k = 2 }), PREDICT },
  unit = { neural.unit({ weights = { 1, -1, 1 }, threshold = 1.5 }), { { "equation" }, table.unpack(LOGIC) } },
  layered = { neural.from_truth(function(a, b) return a ~= b end, 2), LOGIC },
  perceptron = { neural.perceptron(data.parse(TRIPS, { target = "late" })), { { "predict", trip } } },
  hebb = { neural.hebb(data.parse(TRIPS, { target = "late" })), { { "predict", trip } } },
  hopfield = { neural.hopfield({ "##\n..", "#.\n#." }), { { "weights" }, { "energy", "##\n#." } } },
  som = { neural.som(trips, { width = 3, height = 2 }), { { "place", trip }, { "predict", trip } } },
  compete = { neural.compete(trips, { units = 2 }), { { "place", trip }, { "predict", trip } } },
  net = {
    net(trips, neural.dense(4, "relu"), neural.dropout(0.1), neural.dense(3, "softmax")),
    { { "probabilities", trip }, table.unpack(NET) },
  },
  regression_net = { net(costs, neural.dense(3, "tanh"), neural.dense(1)), NET },
  bare_net = {
    neural.net({ inputs = 2, layers = { neural.dense(2, "sigmoid") } }),
    { { "weights" }, { "forward", { 0.25, -1 } } },
  },
  convolution = {
    net(digits, neural.conv(2, 3, "relu"), neural.pool(2), neural.dense(10, "softmax")),
    { { "weights" }, { "probabilities", digits:row(1) } },
  },
  lstm = writer("lstm"),
  plain_cell = writer("plain"),
  sequence = { neural.sequence(wave, { hidden = 3, steps = 5, sequence = 4 }), { { "weights" }, { "predict", wave } } },
  symbols = {
    neural.sequence({ "a", "b", "c", "a", "b", "c", "a", "b" }, { hidden = 3, steps = 5, sequence = 2 }),
    { { "weights" }, { "next", { "a", "b" }, 2 }, { "probabilities", { "a" } } },
  },
}

for name, entry in pairs(MODELS) do
  local path = ("%s/models/%s.model"):format(out, name)
  files.make_folder(files.folder_of(path))
  entry[1]:save(path)
  local loaded = moonlab.load(path)
  local fields = field_names(catalogue.class(getmetatable(loaded).__name))
  local record = { fields = fields, calls = entry[2], answers = answers.of_model(loaded, fields, entry[2]) }
  write(("models/%s.txt"):format(name), source_of(record) .. "\n")
end

-- A sweep with every type of parameter and result, a file, printed output, a failure and a time-out.
local scratch <close> = files.temporary_folder()
files.write(scratch.path .. "/experiment.lua", [[
return {
  title = "Every kind of run",
  configurations = { { rate = 0.1, shape = { 2, 3 } }, { rate = 1, name = "né", deep = true } },
  seeds = 3,
  seconds = 1,
  run = function(p)
    if p.seed == 3 and p.deep then error("it fails") end
    while p.seed == 3 do end
    print("seed " .. p.seed)
    io.open(p.folder .. "/kept.txt", "w"):write("kept"):close()
    return { score = math.random(), count = p.seed, won = p.seed == 1, word = "a,b", curve = { 1, 0.5, -math.huge } }
  end,
}
]])
programs.run({ programs.moonlab(), "sweep", "experiment.lua", "--out", "runs" }, { folder = scratch.path })
assert(programs.run({ "cp", "-rT", scratch.path, out .. "/sweep" }).code == 0)
write("sweep/answers.txt", source_of(answers.of_sweep(out .. "/sweep/runs")) .. "\n")
