local files = require("moonlab.support.files")
local helper = require("support.helper")
local page = require("moonlab.grade.similarity.page")
local similarity = require("moonlab.grade.similarity")
local tokens = require("moonlab.grade.tokens")

local disguised = require("support.grading").disguised

local function ready(name, file)
  return files.read(("scripts/assignments/%s/%s.lua"):format(name, file or "solution"))
end

describe("similarity", function()
  it("has tokens that are blind to names, strings, comments and layout", function()
    local words, lines = tokens.of('local a = f("x\\"--", 1e-3) --[==[ ]] \n ]==] return a..[[\n]] ~= b')
    assert.equal("name = name string number return name .. string ~= name", table.concat(words, " "))
    assert.same({ 1, 2, 3 }, { lines[5], lines[6], lines[10] })
    assert.same(tokens.of(ready("search")), (tokens.of(disguised(ready("search")))))
  end)

  it("reads any text", function()
    local random = require("moonlab.native.core").generator(2)
    for _ = 1, 300 do
      local source = ("x"):rep(40):gsub(".", function()
        local place = random(14)
        return ("[]=-\"'\\\n.e1 \0\255"):sub(place, place)
      end)
      assert.is_true(#tokens.of(source) <= #source)
    end
  end)

  it("leaves out the starter", function()
    local starter = { ["x.lua"] = ready("neural", "starter") }
    assert.is_true(similarity.program("s", starter).size > 0)
    assert.equal(0, similarity.program("s", starter, similarity.given({ starter })).size)
  end)

  it("ranks a disguised copy first, finds the solution, and shows both sides as text", function()
    local master = helper.folder({ ["assignment.lua"] = "", ["solution.lua"] = ready("genetic") })
    local class = {
      { name = "s1", files = { ["x.lua"] = ready("search") } },
      { name = "s2", files = { ["x.lua"] = ready("trees") .. ready("genetic"):sub(1, 2000) } },
      { name = "<s3>", files = { ["x.lua"] = disguised(ready("search")) } },
      { name = "s4", files = {}, fault = "There is no Lua file." },
    }
    local html, remark = page.make({ title = "T", path = master .. "/assignment.lua", handout = {} }, class)
    assert.equal("The most alike are s1 and <s3>.", remark)
    assert.matches("<td>s1</td><td>100%</td><td>&lt;s3&gt;</td><td>100%</td>", html, 1, true)
    assert.matches("2. s2 and (the solution)", html, 1, true)
    assert.matches("node%.parent.-</pre><pre>.-item%.parent", html)
    assert.matches("Not compared[^\n]*s4", html)
    assert.is_nil(html:find("<script") or html:find("<s3>"))
  end)
end)
