local helper = require("support.helper")

local RHYME = ("the cat sat on the mat.\nthe dog ran to the log.\n"):rep(12)

local function small(more)
  local options = { hidden = 24, embedding = 8, sequence = 24, batch = 8, steps = 200, rate = 0.03, seed = 1 }
  return require("moonlab.support.options").merge(options, more)
end

describe("neural.text", function()
  local writer = neural.text(RHYME, small({ validation = 0.1, sample = { length = 30, prime = "the " } }))

  it("learns to write, and keeps a sample from each checkpoint", function()
    assert.equal("the cat sat on the mat.\nthe dog", writer:sample({ prime = "the c", length = 26, temperature = 0 }))
    local first, last = writer.history[1], writer.history[10]
    assert.same({ 20, 200, 34, "the " }, { first.step, last.step, #last.sample, last.sample:sub(1, 4) })
    assert.is_true(last.validation_loss < first.validation_loss / 4)
    assert.is_true(writer:bits(RHYME) < 0.2 and writer:bits(RHYME:reverse()) > 4)
  end)

  it("suggests next characters, with probabilities that agree with its bits", function()
    assert.same({ "g" }, writer:next("the mat.\nthe do"))
    local three, chances = writer:next("the ", 3), writer:probabilities("the ")
    assert.is_true(#three == 3 and chances[three[1]] >= chances[three[2]] and chances[three[2]] >= chances[three[3]])
    assert.equal(#writer.symbols, #writer:next("", 1000))
    local bits = -math.log(writer:probabilities("t").h * writer:probabilities("th").e, 2) / 2
    assert.near(bits, writer:bits("the"), 0.01)
  end)

  it("draws by its probabilities, sharpened by the temperature", function()
    local chances = writer:probabilities("the ")
    local top, squares, hits = writer:next("the ")[1], 0, 0
    for _, chance in pairs(chances) do
      squares = squares + chance ^ 0.5
    end
    for seed = 1, 1000 do
      local sample = writer:sample({ prime = "the ", length = 1, temperature = 2, seed = seed })
      hits = hits + (sample == "the " .. top and 1 or 0)
    end
    assert.near(chances[top] ^ 0.5 / squares, hits / 1000, 0.05)
  end)

  it("counts characters, not bytes", function()
    local greek = neural.text("αβγ è αβγ", small({ steps = 5 }))
    assert.same({ "α", "β", "γ", " ", "è" }, greek.symbols)
    assert.equal(9, utf8.len(greek:sample({ length = 9, temperature = 5 })))
    assert.is_true(greek:bits("αβ?") < math.huge)
    helper.raises(function()
      neural.text("ok\ncaf\xE9")
    end, "not UTF-8: see byte 7, in line 2")
  end)

  it("learns the same from any system's line ends, on any number of threads", function()
    local function weights(text, threads)
      return neural.text(text, { hidden = { 32, 16 }, dropout = 0.1, steps = 3, seed = 1, threads = threads }):weights()
    end
    assert.is_true(moonlab.equal(weights(RHYME, 1), weights("\u{FEFF}" .. RHYME:gsub("\n", "\r\n"), 3)))
  end)

  it("scores a long text in stretches as it does a short one", function()
    assert.near(writer:bits(RHYME:rep(7)), writer:bits(RHYME:rep(30) .. "the cat"), 0.005)
  end)

  it("is saved, loaded and trained on", function()
    local path = helper.folder() .. "/writer.model"
    writer:save(path)
    local loaded = moonlab.load(path)
    assert.same({ writer:sample({ seed = 3 }), tostring(writer) }, { loaded:sample({ seed = 3 }), tostring(loaded) })
    local other, steps = ("the rat had a hat.\n"):rep(9), {}
    loaded:train(other, {
      steps = 50,
      every = 20,
      on_checkpoint = function(record)
        steps[#steps + 1] = record.step
      end,
    })
    assert.same({ 220, 240, 250 }, steps)
    assert.is_true(loaded:bits(other) < writer:bits(other) / 2)
  end)

  it("explains a text that it cannot learn from", function()
    for text, expected in pairs({ [""] = "empty", a = "too short", ["CMakeLists.txt"] = "the name of a file" }) do
      helper.raises(function()
        neural.text(text)
      end, expected)
    end
  end)

  it("gives back all its memory when an allocation fails", function()
    helper.fail_each_allocation(function()
      local model = neural.text("abcabc", { hidden = 2, steps = 1, validation = "abc", threads = 1 })
      return model:bits("abc"), model:next("a")
    end)
    local design = { cell = "transformer", hidden = 2, heads = 1, blocks = 1, sequence = 2, steps = 1, threads = 1 }
    helper.fail_each_allocation(function()
      return neural.text("abcabc", design):attention("ab")
    end)
  end)
end)

describe("neural.sequence", function()
  local function list(count, item)
    local items = {}
    for i = 1, count do
      items[i] = item(i)
    end
    return items
  end

  it("learns symbols that need a memory, with either cell", function()
    local tune = list(200, function(i)
      return ({ "do", "do", true, "do", false })[i % 5 + 1]
    end)
    for _, cell in ipairs({ "lstm", "plain" }) do
      local model = neural.sequence(tune, small({ cell = cell })):copy()
      local prime = { "do", false, "do", "do" }
      local sample = model:sample({ prime = prime, length = 3, temperature = 0 })
      assert.same({ "do", false, "do", "do", true, "do", false }, sample)
      assert.same({ true, { true } }, { model:predict(prime), model:next(prime) })
    end
  end)

  it("learns numbers on their own scale, alone or in lists", function()
    local function wave(i)
      return 5000 + 100 * math.sin(i / 3)
    end
    local model = neural.sequence(list(200, wave), small())
    local continued = model:sample({ prime = list(40, wave), length = 5 })
    assert.near(wave(45), continued[45], 5)
    local function point(i)
      return { math.cos(i), wave(i) }
    end
    local following = neural.sequence(list(200, point), small()):copy():predict(list(30, point))
    assert.near(math.cos(31), following[1], 0.1)
    assert.near(wave(31), following[2], 10)
  end)

  it("asks whether a few whole numbers are symbols, and names an item that does not fit", function()
    helper.raises(function()
      neural.sequence({ 1, 2, 3, 1, 2, 3 })
    end, 'task = "classify"')
    assert.same({ 1, 2, 3 }, neural.sequence({ 1, 2, 3, 1, 2, 3 }, { task = "classify", steps = 1 }).symbols)
    helper.raises(function()
      neural.sequence({ { 1, 2 }, { 3 } })
    end, "item 2 must be a list of 2 numbers")
  end)
end)
