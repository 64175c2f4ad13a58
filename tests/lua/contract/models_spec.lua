-- What every model shares, checked for each kind that a descriptor gives.
local data = require("moonlab.data")
local declared = require("moonlab.help.declared")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local kinds = require("moonlab.support.kinds")
local learn = require("moonlab.learn")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")

local function silent() end

-- Runs the example up to its first call of the descriptor, and gives that call's result and first argument.
local function example_of(descriptor)
  local run, arguments = descriptor.run, nil
  descriptor.run = function(...)
    arguments = table.pack(...)
    error(descriptor)
  end
  pcall(assert(load(descriptor.example, "=example", "t", setmetatable({ print = silent }, { __index = _G }))))
  descriptor.run = run
  moonlab.seed(1)
  return descriptor.call(table.unpack(arguments, 1, arguments.n)), arguments[1]
end

local function bytes_of(model)
  local path = helper.folder() .. "/saved.model"
  model:save(path)
  return files.read(path), path
end

local function check_probabilities(probabilities, prediction)
  local total = 0
  for _, probability in pairs(probabilities) do
    assert.is_true(probability >= 0 and probability <= probabilities[prediction] + 1e-6)
    total = total + probability
  end
  assert.near(1, total, 1e-6)
end

local function check_rows(model, d)
  local predictions = model:predict(d)
  local probabilities = model.task ~= "regress" and model:probabilities(d)
  assert.equal(#d, #predictions)
  assert.equal(#d, #(probabilities or d))
  for row = 1, #d, #d // 10 + 1 do
    if probabilities then
      assert.equal(predictions[row], model:predict(d:row(row)))
      check_probabilities(probabilities[row], predictions[row])
      for class, probability in pairs(model:probabilities(d:row(row))) do
        assert.near(probability, probabilities[row][class], 1e-5)
      end
    else
      assert.near(predictions[row], model:predict(d:row(row)), 1e-4)
      helper.raises(function() model:probabilities(d) end, "has no classes")
    end
  end
  assert.same({}, model:predict(d:subset({})))
  helper.raises(function() model:score(d:row(1)) end, "score: the argument must be a dataset")
end

-- A step gives other columns in place of an answer.
local function check_step(model, d)
  local made = model:transform(d)
  assert.same({ #d, d.target, d:column(d.target) }, { #made, made.target, made:column(d.target) })
  assert.same(made:drop(d.target).columns, model:transform(d:drop(d.target)).columns)
  for name, value in pairs(model:transform(d:row(2))) do
    assert.is_true(value == made:row(2)[name] or math.abs(value - made:row(2)[name]) < 1e-9, name)
  end
  assert.equal(0, #model:transform(d:subset({})))
end

local covered = {}

for _, descriptor in ipairs(declared.descriptors()) do
  local name = (descriptor.gives or ""):match("^moonlab%.(%S+)")
  if descriptor.long and store.kinds[name] and not descriptor.name:find(":") then
    covered[name] = true
    describe("the model of " .. descriptor.name, function()
      it("predicts, gives probabilities and scores", function()
        local model, subject = example_of(descriptor)
        assert.equal(name, kinds.of(model))
        assert.is_true(protocol.is_model(model))
        if protocol.is_step(model) then
          check_step(model, subject)
        elseif kinds.of(subject) == "moonlab.Dataset" then
          check_rows(model, subject)
        else
          check_probabilities(model:probabilities(subject), model:predict(subject))
        end
        assert.is_true(model:score(subject) <= 1)
        helper.raises(function() model:predict(true) end, "predict: the argument must be")
        helper.raises(function() model.predict(subject) end, "with a colon")
      end)

      it("comes back whole from its file, which is always the same bytes", function()
        local model, subject = example_of(descriptor)
        local bytes, path = bytes_of(model)
        local loaded = moonlab.load(path)
        assert.same({ name, tostring(model) }, { kinds.of(loaded), tostring(loaded) })
        assert.same({ model.status, model.reason, 0 }, { loaded.status, loaded.reason, loaded.seconds })
        assert.same(model:predict(subject), loaded:predict(subject))
        assert.equal(model:score(subject), loaded:score(subject))
        assert.is_true(bytes == bytes_of(model) and bytes == bytes_of(loaded))
        assert.is_true(bytes == bytes_of((example_of(descriptor))))
      end)

      it("is not saved under the name of another format", function()
        local model = example_of(descriptor)
        for _, ending in ipairs({ model.layers and "pt" or "onnx", "PKL", "model.gz", "json", "svg" }) do
          local path = helper.folder() .. "/x." .. ending
          helper.raises(function() model:save(path) end, "names a format that save does not write")
          assert.is_nil(files.kind(path))
        end
      end)
    end)
  end
end

describe("the kinds of model", function()
  it("are all given by some descriptor", function()
    for name, kind in pairs(store.kinds) do
      assert.equal(kind.predict ~= nil, covered[name] == true, name)
    end
  end)
end)

-- A group is plain from x, and the amount is 2 x with a little noise.
local function table_with(name, cell)
  local rows = {}
  for i = 1, 60 do
    local x = i % 2 * 10 + i % 7 / 7
    rows[i] = { cell(i), x, i % 3 == 0 and "sunny" or "rainy", x > 5 and "high" or "low", 2 * x + i % 5 / 10 }
  end
  return data.table({ columns = { name, "x", "sky", "group", "amount" }, rows = rows })
end

local NAMED = table_with("name", function(i) return ("student%02d"):format(i) end)
local ROUNDED = table_with("same", function(i) return i % 5 < 2 and 0.3 or 0.1 + 0.2 end)
local EXACT = table_with("same", function() return 0.3 end)

for _, descriptor in ipairs(require("moonlab.model.learner").all) do
  local regresses = descriptor.gives == "moonlab.learn.Linear"
  local function task_of(d)
    return regresses and d:drop("group"):with_target("amount") or d:drop("amount"):with_target("group")
  end
  local function train(d, given)
    moonlab.seed(1)
    return descriptor.call(task_of(d), given)
  end
  -- One of these reads no column, and the other would take a category of these tables for its text.
  local reads_columns = descriptor.name ~= "learn.majority" and descriptor.name ~= "learn.text_logistic"

  describe(descriptor.name, function()
    if reads_columns then
      it("leaves out a column of names, and says so", function()
        local model = train(NAMED, descriptor.name == "tree.id3" and { identifiers = false } or nil)
        assert.same({ "name" }, model.ignored)
        assert.matches("Left out, as their values seldom repeat: name", tostring(model))
        assert.same(train(NAMED:drop("name")):predict(NAMED), model:predict(NAMED))
        assert.same({ "name" }, moonlab.load(select(2, bytes_of(model))).ignored)
        assert.same({}, train(NAMED:head(20), { identifiers = true }).ignored)
      end)

      it("takes a column that differs only by rounding for constant", function()
        local expected = train(EXACT):predict(EXACT)
        for row, prediction in ipairs(train(ROUNDED):predict(ROUNDED)) do
          if regresses then
            assert.near(expected[row], prediction, 1e-9)
          elseif type(prediction) == "table" then
            assert.near(expected[row][1], prediction[1], 1e-9)
          else
            assert.equal(expected[row], prediction)
          end
        end
      end)

      it("offers the level that a row misspells", function()
        local model = train(EXACT)
        helper.raises(function() model:predict({ x = 1, sky = "Sunny" }) end, '"sunny"')
      end)

      it("learns from plain lists", function()
        local points, targets = { { 0, 1 }, { 1, 0 }, { 9, 8 }, { 8, 9 } }, { 0, 0, 1, 1 }
        local model = descriptor.unsupervised and descriptor.call(points) or descriptor.call(points, targets)
        assert.equal(2, #model.schema.inputs)
        local answer = model:predict({ 9, 9 })
        assert.is_number(protocol.is_step(model) and answer[1] or answer)
      end)
    end

    if not regresses and not descriptor.unsupervised then
      it("refuses to score labels that are spelt otherwise", function()
        local test = data.parse("same,x,sky,group\n0.3,1,sunny,low.\n0.3,11,rainy,high.\n")
        local model = train(EXACT)
        helper.raises(function() model:score(test) end, '"low."', '"low"')
        helper.raises(function() learn.confusion(model, test) end, '"low."', '"low"')
      end)
    end
  end)
end
