local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local options = require("moonlab.support.options")

local RHYME = ("the cat sat on the mat.\nthe dog ran to the log.\n"):rep(12)

local function small(more)
  local usual = { cell = "transformer", hidden = 24, heads = 2, sequence = 24, batch = 8, steps = 300, rate = 0.01 }
  return options.merge(usual, { seed = 1 }, more)
end

describe("a transformer's block", function()
  -- As in tests/reference/transformer.py.
  local function wave(seed, rows, columns, scale)
    local list = {}
    for row = 1, rows do
      list[row] = columns and {}
      for column = 1, columns or 1 do
        local value = math.sin(seed + ((row - 1) * (columns or 1) + column) ^ 2) / 2 * (scale or 1)
        if columns then
          list[row][column] = value
        else
          list[row] = value
        end
      end
    end
    return list
  end

  for name, causal in pairs({ open = false, causal = true }) do
    it(("gives PyTorch's values, shares and slopes, with %s attention"):format(name), function()
      local expected = json.decode(files.read("tests/reference/transformer.json"))[name]
      local block = neural.transformer(6, { heads = 2, causal = causal })
      local net = neural.net({ inputs = { 5, 1, 6 }, layers = { block } })
      for index, sizes in pairs({ { 6 }, { 24, 6 }, [4] = { 6 }, [5] = { 24, 6 }, [6] = { 6, 24 } }) do
        net:set_layer(index, { weights = wave(index, sizes[1], sizes[2]), biases = wave(-index, sizes[1]) })
      end
      local input = wave(0, 5, 6, 4)
      local found = {
        outputs = net:forward(input),
        gain_slopes = net:gradients(input, wave(0, 30, nil, 0))[1].weights,
        shares = {},
      }
      for _, head in ipairs(net:attention(input)[1]) do
        for _, shares in ipairs(head) do
          table.move(shares, 1, #shares, #found.shares + 1, found.shares)
        end
      end
      for part, values in pairs(expected) do
        assert.equal(#values, #found[part])
        for i, value in ipairs(values) do
          assert.near(value, found[part][i], 2e-5, part)
        end
      end
    end)
  end
end)

describe("a transformer for text", function()
  local writer = neural.text(RHYME, small({ validation = 0.1 }))

  it("learns to write, far past the end of its window", function()
    assert.equal(RHYME:sub(1, 150), writer:sample({ prime = "the c", length = 145, temperature = 0 }))
    assert.is_true(writer:bits(RHYME) < 0.1 and writer:bits(RHYME:reverse()) > 4)
    assert.matches("transformer 24 with 2 blocks of 2 heads", tostring(writer))
  end)

  it("sees the same windows when it writes from its cache, predicts and judges", function()
    for _, sequence in ipairs({ 1, 2, 7, 8, 40 }) do
      local model = neural.text(RHYME, small({ sequence = sequence, steps = 5 }))
      -- Probabilities leave out the unknown symbol, so it must get no share of the bits either.
      local biases = model:layer(#model.layers).biases
      biases[1] = -50
      model:set_layer(#model.layers, { biases = biases })
      local written, bits = model:sample({ prime = "the", length = 60, temperature = 0 }), 0
      for place = 2, #written do
        local prime, character = written:sub(1, place - 1), written:sub(place, place)
        assert.is_true(place <= 3 or model:predict(prime) == character)
        bits = bits - math.log(model:probabilities(prime)[character], 2)
      end
      assert.near(bits / (#written - 1), model:bits(written), 1e-5)
    end
  end)

  it("is the same for any number of threads", function()
    local function weights(threads)
      local settings = small({ hidden = 64, batch = 32, steps = 3, dropout = 0.1, threads = threads })
      return neural.text(RHYME, settings):weights()
    end
    assert.same(weights(1), weights(3))
  end)

  it("comes back from its file, and trains on", function()
    local path = helper.folder() .. "/writer.model"
    writer:save(path)
    assert.equal(2, string.unpack("<I4", files.read(path), 17))
    local loaded = moonlab.load(path)
    assert.same({ tostring(writer), writer:bits(RHYME) }, { tostring(loaded), loaded:bits(RHYME) })
    assert.same(writer:copy():train(RHYME, { steps = 5 }):weights(), loaded:train(RHYME, { steps = 5 }):weights())
    helper.raises(function() loaded:train(RHYME, { sequence = 8 }) end, "learned positions for sequence = 24")
  end)

  it("shows where each head attends, which is never ahead", function()
    local attention = writer:attention("the cat\n")
    assert.same({ 2, 2, { "t", "h", "e", "␣", "c", "a", "t", "↵" } }, { #attention, #attention[2], attention.names })
    for from, shares in ipairs(attention[2][1]) do
      local total = 0
      for to, share in ipairs(shares) do
        assert.equal(to <= from, share > 0)
        total = total + share
      end
      assert.near(1, total, 1e-5)
    end
    assert.equal(24, #writer:attention(RHYME).names)
    assert.matches("step +1.1 +1.2 +2.1 +2.2\n.*1 t +1 t", tostring(attention))
    local path = helper.folder() .. "/heads.svg"
    plot.save(attention, path, { layer = 2 })
    assert.matches("Layer 2, head 2", files.read(path))
    assert.not_matches("Layer 1", files.read(path))
    helper.raises(function() plot.save(attention, path, { layer = 3 }) end, "has 2 layers of attention")
  end)

  it("explains options that do not fit", function()
    helper.raises(function() neural.text(RHYME, small({ heads = 5 })) end, "must be a multiple of heads")
    helper.raises(function() neural.text(RHYME, small({ hidden = { 8, 8 } })) end, "one width throughout")
    helper.raises(function() neural.text(RHYME, { heads = 2 }) end, 'heads is for cell = "transformer"')
    helper.raises(function() neural.text(RHYME, { steps = 0 }):attention("the") end, 'with cell = "transformer"')
    helper.raises(function() writer:attention("") end, "the text is empty")
    local long = neural.text(RHYME, small({ sequence = 3000, steps = 0 }))
    helper.raises(function() long:attention(RHYME:rep(6)) end, "have 36,000,000 shares")
  end)
end)

describe("a transformer for a sequence", function()
  it("continues numbers", function()
    local wave = {}
    for i = 1, 200 do
      wave[i] = 10 * math.sin(i / 4)
    end
    local model = neural.sequence(wave, { cell = "transformer", steps = 200, batch = 8, seed = 1 })
    assert.near(10 * math.sin(201 / 4), model:predict(wave), 0.7)
    assert.equal(32, #model:attention(wave)[1][4])
  end)
end)
