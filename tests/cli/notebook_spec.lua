-- What needs no Jupyter. tests/slow/jupyter_spec.lua has the rest.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

describe("moonlab kernel", function()
  it("registers itself where Jupyter looks for this user's kernels", function()
    local home = helper.folder()
    local places = {
      ["/.local/share/jupyter"] = { "XDG_DATA_HOME", "JUPYTER_DATA_DIR" },
      ["/data/jupyter"] = { "XDG_DATA_HOME=" .. home .. "/data", "JUPYTER_DATA_DIR=" },
      ["/chosen"] = { "XDG_DATA_HOME=" .. home .. "/data", "JUPYTER_DATA_DIR=" .. home .. "/chosen" },
    }
    for place, settings in pairs(places) do
      local environment = { "HOME=" .. home, "GVBINDIR=/a$b", table.unpack(settings) }
      local run = helper.moonlab({ "kernel", "--install" }, { environment = environment })
      assert.equal(0, run.code, run.errors)
      local description = json.decode(files.read(home .. place .. "/kernels/moonlab/kernel.json"))
      assert.same({ "kernel", "{connection_file}" }, { table.unpack(description.argv, 2) })
      assert.equal("/a$$b", description.env.GVBINDIR)
    end
  end)

  it("refuses a connection file that it cannot serve safely", function()
    local refusals = {
      ["not JSON"] = "is not a connection file",
      ['{ "ip": "127.0.0.1", "key": "" }'] = "has no key",
      ['{ "ip": "127.0.0.1", "key": "k", "signature_scheme": "hmac-md5" }'] = "signs with hmac-sha256",
      ['{ "ip": "127.0.0.1", "key": "k" }'] = "_port",
    }
    for contents, expected in pairs(refusals) do
      local run = helper.moonlab({ "kernel", helper.file("kernel.json", contents) })
      assert.equal(2, run.code)
      assert.truthy(run.errors:find(expected, 1, true), run.errors)
    end
  end)

  it("signs as RFC 4231 does", function()
    local native = require("moonlab.native.jupyter")
    local signature = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    assert.equal(signature, native.sign("Jefe", "what do ya want for nothing?"))
    assert.is_true(native.verify("Jefe", "what do ya want for nothing?", signature))
    assert.is_false(native.verify("Jefe", "what do ya want for nothing?", signature:sub(1, -2)))
    assert.is_false(native.verify("Jefe", "what do ya want for nothing!", signature))
  end)

  it("gives back its sockets' memory when an allocation fails", function()
    helper.fail_each_allocation(function()
      local sockets <close> = require("moonlab.native.jupyter").sockets()
      assert.is_nil(sockets:receive(assert(sockets:bind("router", "inproc://test"))))
    end)
  end)
end)

describe("a cell's result", function()
  local with_result = require("moonlab.notebook.result")

  local function result_of(code)
    return assert(load(with_result(code), "=cell", "t", { math = math, select = select }))()
  end

  it("is its last expression", function()
    assert.equal(3, result_of("local a = 1\na + 2"))
    assert.equal(3, result_of("local a = 1; a + 2 -- and; a"))
    assert.equal(7, result_of("local a = 1\nmath.max(\n  a,\n  7\n)\n\n-- the end\n"))
    assert.equal(-1, result_of("-1"))
    assert.equal("a;b", result_of("x = 1\n'a;b'"))
    assert.same({ 1 }, result_of("do end\n{ 1 }"))
  end)

  it("is hidden by a semicolon, whatever the expression and the comment after it", function()
    for _, code in ipairs({ "1 + 2;", "local a = 1\na; -- quiet", "math.abs(1); -- quiet\n" }) do
      assert.equal(0, select("#", result_of(code)))
    end
  end)

  it("is nothing after a statement or a semicolon, and no statement changes its meaning", function()
    for _, code in ipairs({
      "x = 1",
      "math.abs(1);",
      "x = 5\n- 1",
      "x = math.abs\n(-1)",
      "x = 1 -- one; two",
      "if x then\n  math.abs(1)\nend",
      "x = [[\nname]]",
      "x = 1\n--[[\nmath.abs(1)\n--]]",
      "x =\n  math.abs(1)",
      "return\nmath.abs(1)",
      "x = = 1",
    }) do
      assert.equal(code, with_result(code))
    end
  end)
end)

describe("a lesson's notebook", function()
  local LESSON = [==[
-- Costs in $ and A*
local lesson = require("moonlab.lesson")

lesson.step("First")
lesson.say([[1. A <b>
  and `a*b`.]])
local n = 2
for i = 1, n do
lesson.say("in a loop")
end
lesson.print(n + 1)
lesson.say("n is {}", n)
lesson.ask({ question = "n?", answer = n })
local double = lesson.write({
  task = "Twice x.",
  name = "double",
  solution = "function double(x) return 2 * x end",
  check = function(f) return f(1) == 2 end,
})
if not ... then
  return
end
lesson.step("Last")
]==]

  it("has its words as text, its code as cells, and its answers hidden", function()
    local folder = helper.folder({ ["mine.lua"] = LESSON })
    assert.equal(0, helper.moonlab({ "lesson", "mine.lua", "--notebook" }, { folder = folder }).code)
    local cells = {}
    for i, cell in ipairs(json.decode(files.read(folder .. "/mine.ipynb")).cells) do
      cells[i] = cell.metadata.jupyter and "hidden: " .. cell.source:match("\n([^\n]*\n?[^\n]*)") or cell.source
    end
    assert.same({
      "# Costs in \\\\$ and A\\*",
      'local lesson = require("moonlab.lesson")',
      "## 1. First\n\n1\\. A \\<b\\> and `a*b`.",
      'local n = 2\nfor i = 1, n do\nlesson.say("in a loop")\nend\nn + 1',
      'lesson.say("n is {}", n)',
      'hidden: lesson.ask({ question = "n?", answer = n })',
      "**Your turn.** Twice x. Then run both cells.",
      "local function double(x)\n  -- Your code goes here.\nend",
      "hidden: local double = lesson.write({\n  attempt = double,",
      'if not ... then\n  return\nend\nlesson.step("Last")',
    }, cells)
  end)

  it("hides a question that comes after a return", function()
    local folder = helper.folder({ ["mine.lua"] = LESSON .. 'lesson.ask({ question = "n?", answer = n })' })
    assert.equal(0, helper.moonlab({ "lesson", "mine.lua", "--notebook" }, { folder = folder }).code)
    local last = table.remove(json.decode(files.read(folder .. "/mine.ipynb")).cells)
    assert.is_true(last.metadata.jupyter.source_hidden)
  end)

  it("never replaces a file", function()
    local folder = helper.folder({ ["tour.ipynb"] = "my work" })
    assert.equal(2, helper.moonlab({ "lesson", "tour", "--notebook" }, { folder = folder }).code)
    assert.equal("my work", files.read(folder .. "/tour.ipynb"))
  end)
end)
