-- The questions of "Decision trees". To mark your work: moonlab grade assignment.lua learner.lua

local ATTRIBUTES = {
  { name = "sky", values = { "sun", "cloud", "rain" } },
  { name = "wind", values = { "calm", "gale" } },
  { name = "day", values = { "work", "rest" } },
  { name = "air", values = { "cold", "mild", "hot" } },
  { name = "mood", values = { "good", "bad" } },
  { name = "road", values = { "dry", "wet" } },
  { name = "bus", values = { "early", "late", "none" } },
  { name = "bag", values = { "light", "heavy" } },
}
local CLASSES = { "walk", "ride", "stay" }

local function any_of(list)
  return list[math.random(#list)]
end

local function first(count, list)
  return table.move(list, 1, count, 1, {})
end

local function without(attributes, name)
  local others = {}
  for _, attribute in ipairs(attributes) do
    if attribute.name ~= name then
      table.insert(others, attribute)
    end
  end
  return others
end

---@return any attribute Nil when there is none.
local function named(attributes, name)
  for _, attribute in ipairs(attributes) do
    if attribute.name == name then
      return attribute
    end
  end
  return nil
end

---Examples whose classes follow no rule.
---@return table[] examples
local function random_examples(count, attributes, classes)
  local examples = {}
  for i = 1, count do
    examples[i] = { class = CLASSES[math.random(classes)] }
    for _, attribute in ipairs(attributes) do
      examples[i][attribute.name] = any_of(attribute.values)
    end
  end
  return examples
end

---@return moonlab.Dataset
local function dataset_of(examples)
  local columns = {}
  for name in pairs(examples[1]) do
    table.insert(columns, name)
  end
  return data.table({ columns = columns, rows = examples, target = "class" })
end

---@return table<string, number> gains By attribute.
local function gains_of(examples)
  return setmetatable(tree.gains(dataset_of(examples)), {
    __index = function()
      return 0
    end,
  })
end

---An attribute that repeats the class gains all that there is to know.
---@return number bits
local function entropy_of(examples)
  local answered = {}
  for i, example in ipairs(examples) do
    answered[i] = { answer = example.class, class = example.class }
  end
  return gains_of(answered).answer
end

local function having(examples, name, value)
  local part = {}
  for _, example in ipairs(examples) do
    if example[name] == value then
      table.insert(part, example)
    end
  end
  return part
end

local function check_entropy(student, t, most)
  for classes = 3, 1, -1 do
    for _ = 1, 3 do
      local examples = random_examples(math.random(5, most), {}, classes)
      for class = 1, classes do
        examples[class].class = CLASSES[class]
      end
      local bits, answer = entropy_of(examples), student.entropy(examples)
      t.ok(answer == answer, "It is not a number.", classes < 3 and "it takes the logarithm of 0, for an absent class")
      local mistakes = {
        ["the logarithm is the natural one: bits need base 2"] = bits * math.log(2),
        ["the logarithm has base 10: bits need base 2"] = bits * math.log(2, 10),
        ["the minus sign is left out"] = -bits,
      }
      t.near(answer, bits, 1e-6, { mistakes = mistakes })
    end
  end
end

local function check_gain(student, t, count, attributes)
  local examples = random_examples(count, attributes, 3)
  local before, gains = entropy_of(examples), gains_of(examples)
  for _, attribute in ipairs(attributes) do
    local sum, parts = 0, 0
    for _, value in ipairs(attribute.values) do
      local part = having(examples, attribute.name, value)
      sum, parts = sum + (part[1] and entropy_of(part) or 0), parts + (part[1] and 1 or 0)
    end
    local mistakes = {
      ["the branches are not weighted by their sizes"] = before - sum / parts,
      ["the branches' entropies are added up without weights"] = before - sum,
      ["that is the entropy that remains, not what is gained"] = before - gains[attribute.name],
    }
    t.near(student.gain(examples, attribute.name), gains[attribute.name], 1e-6, { mistakes = mistakes })
  end
end

local function random_tree(depth, attributes, classes)
  if depth == 0 then
    return CLASSES[math.random(classes)]
  end
  local attribute, branches = any_of(attributes), {}
  for _, value in ipairs(attribute.values) do
    branches[value] = random_tree(depth - 1, without(attributes, attribute.name), classes)
  end
  return { attribute = attribute.name, branches = branches }
end

---A tree as moonlab's own. It fails when the tree is not well made.
---@return moonlab.tree.Tree
local function model_of(root, t)
  local declared, tests = {}, 0
  local function written(node)
    if type(node) == "string" then
      return node
    end
    local attribute = type(node) == "table" and type(node.branches) == "table" and named(ATTRIBUTES, node.attribute)
    tests = tests + 1
    t.ok(attribute and tests < 2000, "A tree is a class, or { attribute = name, branches = { value = tree } }.")
    local test = { attribute.name }
    for _, value in ipairs(attribute.values) do
      t.ok(node.branches[value], ("A test of %s has no branch for %s."):format(attribute.name, value))
      test[value] = written(node.branches[value])
    end
    return test
  end
  for _, attribute in ipairs(ATTRIBUTES) do
    declared[attribute.name] = attribute.values
  end
  if type(root) == "string" then
    root = { attribute = "wind", branches = { calm = root, gale = root } }
  end
  return tree.new(written(root), { attributes = declared })
end

local function check_classify(student, t, depth)
  t.equal(student.classify("stay", { sky = "sun" }), "stay", "A lone leaf is a tree too.")
  local root = random_tree(depth, ATTRIBUTES, 3)
  local model = model_of(root, t)
  for _, example in ipairs(random_examples(20, ATTRIBUTES, 1)) do
    example.class = nil
    t.equal(student.classify(root, example), model:predict(example))
  end
end

---@return boolean commonest Whether no other class has more of the examples.
local function is_majority(class, examples)
  for _, other in ipairs(CLASSES) do
    if #having(examples, "class", other) > #having(examples, "class", class) then
      return false
    end
  end
  return true
end

---The tests of a tree that always takes the unused attribute with the highest of these gains.
---@return number count It is -math.huge for any other tree.
local function tests_by_rank(node, attributes, gains)
  if type(node) ~= "table" then
    return 0
  end
  local chosen, count = type(node.branches) == "table" and named(attributes, node.attribute), 1
  for _, attribute in ipairs(attributes) do
    if not chosen or gains[attribute.name] > gains[chosen.name] + 1e-9 then
      return -math.huge
    end
  end
  for _, value in ipairs(chosen and chosen.values or {}) do
    count = count + tests_by_rank(node.branches[value], without(attributes, chosen.name), gains)
  end
  return count
end

---Any tree passes that ID3 could have grown, however it breaks its ties.
---@param place { name: string, above: table[]?, used: table<string, boolean>, ranks_once: boolean }
local function check_node(node, examples, attributes, t, place)
  local where = ("At %s, with %d examples: "):format(place.name, #examples)
  if #examples == 0 then
    local message = where .. "the branch must be a leaf, with the commonest class of the node above."
    local missing = node == nil and "a value that no example has needs its parent's majority"
    t.ok(is_majority(node, place.above), message, missing)
  elseif #attributes == 0 or #having(examples, "class", examples[1].class) == #examples then
    local goes_on = type(node) == "table" and "it goes on when nothing is left to learn"
    t.ok(type(node) == "string", where .. "this must be a leaf.", goes_on)
    t.ok(is_majority(node, examples), where .. "the leaf must have the commonest class.")
  else
    local all_used = type(node) == "string"
    for _, attribute in ipairs(attributes) do
      all_used = all_used and place.used[attribute.name]
    end
    local lost = all_used and "an attribute that one branch has used is lost to the others"
    t.ok(type(node) == "table", where .. "the classes differ and attributes are left, so go on.", lost)
    local chosen = named(attributes, node.attribute)
    t.ok(chosen and type(node.branches) == "table", where .. "test an attribute that is not yet used on this path.")
    local gains, best = gains_of(examples), chosen.name
    for _, attribute in ipairs(attributes) do
      best = gains[attribute.name] > gains[best] + 1e-9 and attribute.name or best
    end
    local message = where .. "you test %s, which gains %.4f, but %s gains %.4f."
    local stale = place.ranks_once and "gains are measured on all the examples, not on those that reach the node"
    t.ok(best == chosen.name, message:format(chosen.name, gains[chosen.name], best, gains[best]), stale)
    place.used[chosen.name] = true
    for _, value in ipairs(chosen.values) do
      local name = (place.above and place.name .. ", " or "") .. chosen.name .. " = " .. value
      local below = { name = name, above = examples, used = place.used, ranks_once = place.ranks_once }
      check_node(node.branches[value], having(examples, chosen.name, value), without(attributes, chosen.name), t, below)
    end
  end
end

local function growing(cases)
  return function(student, t)
    for _, case in ipairs(cases) do
      t.part(1 / #cases, function()
        local attributes = first(case.attributes, ATTRIBUTES)
        local examples = random_examples(case.examples, attributes, case.classes)
        local root = student.grow(examples, attributes)
        -- A small tree may follow the root's ranking by chance.
        local ranks_once = tests_by_rank(root, attributes, gains_of(examples)) >= 8
        check_node(root, examples, attributes, t, { name = "the root", used = {}, ranks_once = ranks_once })
      end)
    end
  end
end

local function check_cut(student, t, examples, name)
  local answer, below, above, sides = student.threshold(examples, name), -math.huge, math.huge, {}
  t.ok(type(answer) == "number", "The threshold must be a number.")
  for i, example in ipairs(examples) do
    sides[i] = { side = example[name] <= answer and "low" or "high", class = example.class }
    if example[name] <= answer then
      below = math.max(below, example[name])
    else
      above = math.min(above, example[name])
    end
  end
  t.ok(above - below < math.huge, "The threshold must lie between two of the values.")
  t.near(gains_of(sides).side, gains_of(examples)[name], 1e-9, "These are the gains of the best cut and of yours.")
  t.near(answer, (below + above) / 2, 1e-9, { mistakes = { ["the cut is not halfway between two values"] = below } })
end

local function check_threshold(student, t, count)
  for _ = 1, 4 do
    local examples, line = {}, math.random(8, 22)
    for i = 1, count do
      local age = i <= 2 and 29 * i - 28 or math.random(30)
      examples[i] = { age = age, class = CLASSES[age + math.random(-6, 6) > line and 1 or 2] }
    end
    check_cut(student, t, examples, "age")
  end
  -- The best cut is the lowest one, and then the highest.
  for _, odd_one in ipairs({ -7.5, 4.25 }) do
    local examples = {}
    for i, degrees in ipairs({ -1, 4.25, -3.5, -1, -7.5, 0.5 }) do
      examples[i] = { degrees = degrees, class = degrees == odd_one and "stay" or "walk" }
    end
    check_cut(student, t, examples, "degrees")
  end
end

---A tree of two levels whose classes are about equally common. Its first test tells something by itself, since no
---greedy learner can be expected to find an exclusive or in noise.
---@return moonlab.tree.Tree
local function hidden_rule(t)
  while true do
    local root, examples = random_tree(2, ATTRIBUTES, 2), random_examples(100, ATTRIBUTES, 1)
    local rule = model_of(root, t)
    for _, example in ipairs(examples) do
      example.class = rule:predict(example)
    end
    if entropy_of(examples) > 0.93 and gains_of(examples)[root.attribute] > 0.25 then
      return rule
    end
  end
end

---@return number accuracy The mean over three rules.
local function accuracy_in_noise(student, t)
  local right = 0
  for _ = 1, 3 do
    local rule, examples = hidden_rule(t), random_examples(550, ATTRIBUTES, 1)
    for i, example in ipairs(examples) do
      example.class = (rule:predict(example) == "walk") == (i > 300 or math.random() > 0.15) and "walk" or "ride"
    end
    local model = model_of(student.learn(first(300, examples), ATTRIBUTES), t)
    for i = 301, #examples do
      right = right + (model:predict(examples[i]) == examples[i].class and 1 or 0)
    end
  end
  return right / 750
end

local function check_noise(student, t)
  local tiers = { { at_least = 0.93, credit = 1 }, { at_least = 0.88, credit = 0.5 } }
  t.best_of(2, function()
    return accuracy_in_noise(student, t)
  end, tiers, "Accuracy on new examples")
end

return {
  title = "Decision trees",
  submission = "learner.lua",
  withhold = { "tree", "learn" },
  work = 5e7,
  seconds = 20,
  questions = {
    {
      name = "entropy",
      check = function(student, t)
        check_entropy(student, t, 8)
      end,
    },
    {
      name = "gain",
      points = 2,
      check = function(student, t)
        check_gain(student, t, 7, first(2, ATTRIBUTES))
        check_gain(student, t, 20, first(4, ATTRIBUTES))
      end,
    },
    {
      name = "classify",
      check = function(student, t)
        check_classify(student, t, 2)
      end,
    },
    {
      name = "grow",
      points = 3,
      check = growing({
        { examples = 7, attributes = 2, classes = 2 },
        { examples = 14, attributes = 4, classes = 2 },
        { examples = 30, attributes = 4, classes = 3 },
      }),
    },
    {
      name = "threshold",
      check = function(student, t)
        check_threshold(student, t, 9)
      end,
    },
    { name = "noise", points = 2, work = 1e8, check = check_noise },
    -- BEGIN HIDDEN
    {
      name = "entropy, of other examples",
      hidden = true,
      check = function(student, t)
        check_entropy(student, t, 60)
      end,
    },
    {
      name = "gain, on other examples",
      points = 2,
      hidden = true,
      check = function(student, t)
        check_gain(student, t, math.random(40, 60), ATTRIBUTES)
        check_gain(student, t, 3, ATTRIBUTES)
      end,
    },
    {
      name = "classify, with other trees",
      hidden = true,
      check = function(student, t)
        check_classify(student, t, 4)
      end,
    },
    {
      name = "grow, from other examples",
      points = 3,
      hidden = true,
      check = growing({
        { examples = 25, attributes = 3, classes = 3 },
        { examples = 40, attributes = 5, classes = 2 },
        { examples = 50, attributes = 8, classes = 3 },
      }),
    },
    {
      name = "threshold, for other examples",
      hidden = true,
      check = function(student, t)
        check_threshold(student, t, 50)
      end,
    },
    { name = "noise, with other rules", points = 2, hidden = true, work = 1e8, check = check_noise },
    -- END HIDDEN
  },
}
