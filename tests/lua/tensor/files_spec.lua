local file = require("moonlab.model.file")
local files = require("moonlab.support.files")
local helper = require("support.helper")

describe("a model file of tensors", function()
  local path = helper.folder() .. "/a.model"

  it("gives back the table, with shared tensors shared", function()
    local w = tensor.normal({ 20, 7 }, { learn = true, name = "w" })
    tensor.save({ layers = { { w, tensor.new(2), "tanh" }, { w } }, size = 7, save = true }, path)
    local loaded = moonlab.load(path)
    local first = loaded.layers[1]
    assert.same({ w:list(), true, "w" }, { first[1]:list(), first[1].learn, first[1].name })
    assert.same({ 2, false, "tanh", 7, true }, { first[2]:list(), first[2].learn, first[3], loaded.size, loaded.save })
    assert.is_true(rawequal(first[1], loaded.layers[2][1]))
    w:save(path)
    assert.same(w:list(), moonlab.load(path):list())
  end)

  it("from format 1 still opens", function()
    local loaded = moonlab.load("tests/fixtures/tensor/weights-1.model")
    assert.same({ { { 1, 2 }, { 3, 4.5 } }, "relu" }, { loaded.layers[1]:list(), loaded.activation })
  end)

  it("holds no code and no cycle, and has no other format's name", function()
    local looped = {}
    looped[1] = looped
    helper.raises(function() tensor.save({ print }, path) end, "never code")
    helper.raises(function() tensor.save(looped, path) end, "holds itself")
    helper.raises(function() tensor.save({}, path .. ".pt") end, "names a format")
    helper.raises(function() tensor.save({}, path .. ".npy") end, "holds one tensor")
    helper.raises(function() tensor.save({ tree.cart(data.load("xor")) }, path) end, "its own save")
  end)

  it("is reported as damaged when its parts do not fit", function()
    for place, shape in pairs({ a = { 2 }, b = { 1 } }) do
      local record = { shape = shape, floats = "1234", learn = false, places = { { place, 1 } } }
      files.write(path, file.encode("tensor.Tensors", { tensors = { record }, rest = { a = {} } }))
      helper.raises(function() moonlab.load(path) end, "is damaged")
    end
  end)
end)

describe("a .npy file", function()
  local path = helper.folder() .. "/x.npy"

  it("gives back every bit", function()
    local x = tensor.new({ 0.1, -math.huge, 1e-40, 3e38 })
    x:save(path)
    assert.same(x:list(), tensor.read(path):list())
  end)

  it("is refused wherever it is cut short", function()
    tensor.ones({ 2, 2 }):save(path)
    local bytes = files.read(path)
    for length = 0, #bytes - 1 do
      files.write(path, bytes:sub(1, length))
      helper.raises(function() tensor.read(path) end, path)
    end
  end)

  it("is refused at once when it is something else, or claims too much", function()
    local function with_shape(shape, numbers)
      local header = ("{'descr': '<f8', 'fortran_order': False, 'shape': (%s)}"):format(shape)
      return "\x93NUMPY\1\0" .. ("<s2"):pack(header) .. (numbers or "")
    end
    for bytes, fragment in pairs({
      ["1,2\n3,4\n"] = "use data.read",
      ["PK\3\4"] = "as a .npz is",
      [with_shape("0, 3")] = "holds no numbers",
      [with_shape("20000, 20000")] = "needs 3200000000 bytes",
      [with_shape("1,", ("<d"):pack(1e300))] = "1e+300",
    }) do
      files.write(path, bytes)
      helper.raises(function() tensor.read(path) end, path, fragment)
    end
  end)
end)
