local helper = require("support.helper")

local function weight(values, name)
  return tensor.new(values, { learn = true, name = name })
end

describe("backward", function()
  it("adds up in a weight, and is that of the last pass in a result", function()
    local w = weight({ 1, 2 })
    local doubled = w * 2
    local loss = (doubled * doubled):sum() + doubled[1] + w[2]
    loss:backward()
    loss:backward()
    assert.same({ { 20, 34 }, { 5, 8 } }, { w.gradient:list(), doubled.gradient:list() })
    w.gradient = nil
    assert.same({ 0, 0 }, w.gradient:list())
  end)

  it("goes through a very deep graph", function()
    local w = weight(0)
    local x = w
    for _ = 1, 200000 do
      x = x + w
    end
    x:backward()
    assert.equal(200001, w.gradient:number())
  end)

  it("stops at detach and in no_gradient, which ends with its call", function()
    local w = weight(3)
    tensor.sum(w * w:detach() * tensor.no_gradient(tensor.abs, w)):backward()
    assert.equal(9, w.gradient:number())
    assert.is_false(pcall(tensor.no_gradient, error))
    local paused = coroutine.wrap(tensor.no_gradient)
    paused(coroutine.yield)
    assert.is_not_nil((w + 1).gradient)
  end)

  it("refuses a result whose inputs have changed", function()
    local w, x = weight(3), tensor.new(2)
    local loss = w * x
    x:set(5)
    helper.raises(function() (loss + 1):backward() end, "has changed since", "detach")
    assert.equal(6, loss:number())
    helper.raises(function() (w * 2):set(0) end, "its gradient would be wrong")
  end)
end)

describe("an optimizer", function()
  it("moves each tensor in its tables once, and clears the gradients", function()
    local a, b = weight(1), weight({ 1, 2 })
    local optimizer = tensor.sgd({ a = a, layers = { { b, size = 2 }, { a } } }, { rate = 0.5 })
    tensor.sum(a * b):backward()
    optimizer:step()
    assert.same({ -0.5, { 0.5, 1.5 }, 0 }, { a:list(), b:list(), a.gradient:list() })
    assert.equal("SGD at the rate 0.5, for 3 numbers in 2 tensors, after 1 step", tostring(optimizer))
    a:backward()
    optimizer.rate = 2
    optimizer:step()
    assert.equal(-2.5, a:number())
    a:backward()
    optimizer:clear()
    helper.raises(function() optimizer:step() end, "none of its tensors has a gradient")
  end)

  it("refuses a tensor that does not learn, and a gradient that is not finite", function()
    helper.raises(function() tensor.adam({ layer = { weight(1) * 0.1 } }) end, "the tensor layer[1] does not learn")
    local a, b = weight(1), weight(0, "b")
    local optimizer = tensor.adam({ a, b })
    tensor.sum(a + b:sqrt()):backward()
    helper.raises(function() optimizer:step() end, "the tensor b,", "no step was taken")
    assert.equal(1, a:number())
  end)

  it("leaves the graph of what another one moves", function()
    local maker, critic = weight(2), weight(3)
    local made = maker * maker
    tensor.sum(critic * made:detach()):backward()
    tensor.sgd({ critic }, { rate = 0.25 }):step()
    tensor.sum(critic * made):backward()
    assert.equal(8, maker.gradient:number())
  end)
end)

describe("a training loop", function()
  local function trainer(rows, width)
    moonlab.seed(1)
    local x, w = tensor.normal({ 8, rows, width }), tensor.weights({ width, width })
    local optimizer = tensor.adam({ w })
    return w, function()
      local hidden = x:matmul(w):gelu()
      local loss = tensor.squared_error(tensor.attention(hidden, hidden, x, { heads = 2 }):softmax(), x)
      loss:backward()
      optimizer:step()
      return loss
    end
  end

  it("has flat memory, though it keeps every loss", function()
    local _, step = trainer(16, 32)
    local losses, total, peaks = {}, 0, { 0, 0 }
    collectgarbage()
    for i = 1, 2000 do
      losses[i] = step()
      total = total + losses[i]
      local half = i > 1000 and 2 or 1
      peaks[half] = math.max(peaks[half], (moonlab.memory()))
    end
    assert.is_true(peaks[2] < peaks[1] + (8 << 20)) -- the thousand steps between make over 100 MB
    assert.is_true(losses[2000] < losses[1] and total > 0)
  end)

  it("gives the same weights for any number of threads", function()
    local before, found = moonlab.threads(), {}
    for i, threads in ipairs({ 1, 3 }) do
      moonlab.threads(threads)
      local w, step = trainer(100, 128)
      step()
      step()
      found[i] = w:list()
    end
    moonlab.threads(before)
    assert.is_true(moonlab.equal(found[1], found[2]))
  end)

  it("gives back all its memory when an allocation fails", function()
    local net = neural.net({ inputs = 2, layers = { neural.dense(2, "tanh") }, seed = 1 })
    helper.fail_each_allocation(function()
      local w, step = trainer(2, 4)
      step()
      local images = w:reshape({ 1, 4, 4, 1 })
      local pooled = images:conv(images:reshape({ 2, 2, 1, 4 })):max_pool(2):reshape({ 2, 2 })
      local mixed = tensor.where({ 1, 0 }, net:forward(pooled:layer_norm()), pooled:max(1) / w[1]:slice(1, 2))
      local loss = tensor.cross_entropy(mixed, { 1, 2 })
      tensor.graph(loss)
      loss:backward()
    end)
    helper.fail_each_allocation(function()
      local w = weight({ { 1, 2 }, { 3, 4 } })
      local mixed = tensor.attention(w, w:gelu(), w[1]:reshape({ 2, 1 }) * w[2], { heads = 2 })
      tensor.stack({ mixed, w, w, w, w, w, w, w, w }):mean():backward()
      w.gradient = moonlab.copy(w)
      tensor.from_dataset(data.load("xor"))
    end)
  end)
end)

describe("tensor.check_gradients", function()
  it("agrees at a kink too, and changes nothing", function()
    local w = weight({ { 0, 1 }, { -2, 0.003 } })
    w:sum():backward()
    local before = { w:list(), w.gradient:list() }
    local check = tensor.check_gradients(function()
      return w:relu():matmul(w):sum() + w[2][2]:log()
    end, { w = w })
    assert.same({ true, 4 }, { check.ok, #check.numbers })
    assert.same(before, { w:list(), w.gradient:list() })
  end)

  it("finds a path that the gradient does not take", function()
    local w = weight({ 1, 3 }, "w")
    local check = tensor.check_gradients(function() return (w * w:detach()):sum() end, { w })
    assert.is_false(check.ok)
    assert.near(6, check.numbers[2].measured, 0.01)
    assert.matches("does not agree.*\nw +%d", tostring(check))
  end)

  it("refuses a loss that is drawn at random", function()
    local w = weight(1)
    helper.raises(function()
      tensor.check_gradients(function() return w * tensor.normal({}) end, { w })
    end, "another loss each time")
  end)
end)
