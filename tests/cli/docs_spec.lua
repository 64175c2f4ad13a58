local catalogue = require("moonlab.help.catalogue")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local modules = require("moonlab.support.modules")

local function pages_in(folder, pages)
  for _, name in ipairs(files.list(folder)) do
    pages[#pages + 1] = name:find("%.md$") and folder .. "/" .. name or nil
  end
  return pages
end

-- Goes before a page's examples. `printed_is(text)` raises unless the last `print` gave that text, in which "..."
-- stands for anything and all white space is alike.
local COMPARING = [[
local last, plain_print = nil, print
function print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = require("moonlab.support.show").printed(parts[i]) end
  last = table.concat(parts, " "):gsub("%s+", " "):match("^ ?(.-) ?$")
  plain_print(...)
end
function printed_is(promised)
  local pattern = promised:gsub("%s+", " "):gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".*")
  if not (last and last:find("^" .. pattern .. "$")) then
    error(("the manual promises %q, and it prints %q"):format(promised, last or "nothing"), 2)
  end
  last = nil
end]]

-- A line of an example, with a check in place of its `--> output`.
local function checked(line)
  local code, promised = line:match("^(.-)%-%-> (.-)%s*$")
  return code and ("%s printed_is(%q)"):format(code, promised) or line
end

-- The page with all but its Lua blocks blanked, so that an error gives the page's own line.
-- A block that returns stands for a whole file, and is run as a function.
local function examples_of(source)
  local lines, opened, blocks, in_long_string = {}, nil, 0, false
  for line in source:gmatch("[^\n]*") do
    local is_fence = line:find("^```") ~= nil
    if opened and not is_fence then
      in_long_string = line:find("%[=*%[") ~= nil or in_long_string
      table.insert(lines, in_long_string and line or checked(line))
      in_long_string = in_long_string and not line:find("%]=*%]")
    else
      table.insert(lines, "")
    end
    if opened and is_fence then
      local returns = table.concat(lines, "\n", opened):find("\nreturn ")
      lines[opened], lines[#lines] = returns and ";(function()" or ";", returns and "end)()" or ""
      opened, blocks = nil, blocks + 1
    elseif line == "```lua" then
      opened = #lines
    end
  end
  return blocks > 0 and table.concat(lines, "\n")
end

local function run_examples(name, examples)
  return helper.moonlab({ "-e", COMPARING, name }, { folder = helper.folder({ [name] = examples }), seconds = 120 })
end

describe("the manual", function()
  for _, page in ipairs(pages_in("docs/reference", pages_in("docs", { "README.md" }))) do
    local examples = examples_of(files.read(page))
    if examples then
      it("has examples that print what it says: " .. page, function()
        local run = run_examples(files.name_of(page), examples)
        assert.equal(0, run.code, run.errors)
      end)
    end

    it("has links that lead somewhere: " .. page, function()
      local broken = {}
      for target in files.read(page):gsub("\n```.-\n```", ""):gsub("`[^`]*`", ""):gmatch("%]%(([^)#:]+)[)#]") do
        broken[#broken + 1] = not files.kind(files.folder_of(page) .. "/" .. target) and target or nil
      end
      assert.same({}, broken)
    end)
  end

  it("would fail with an output that is not the true one", function()
    local page = "```lua\nprint(1, 2) --> 1  2\nprint('a b c') --> a ... c\nprint(3) --> 4\n```"
    local run = run_examples("page.md", examples_of(page))
    assert.matches('page.md:4: the manual promises "4", and it prints "3"', run.errors, 1, true)
  end)

  it("has a reference that matches the annotations", function()
    local fresh = helper.folder()
    assert.equal("", helper.moonlab({ "scripts/tools/reference.lua", fresh }).errors)
    assert.same(files.list(fresh), files.list("docs/reference"))
    for _, name in ipairs(files.list(fresh)) do
      local same = files.read(fresh .. "/" .. name) == files.read("docs/reference/" .. name)
      assert.is_true(same, name .. " is stale. Run: scripts/run scripts/tools/reference.lua docs/reference")
    end
  end)
end)

describe("every export", function()
  for _, name in ipairs(modules.documented) do
    it("of " .. name .. " is described and typed", function()
      local described, lacking = {}, {}
      for _, member in ipairs(catalogue.class(name).members) do
        local _, commas = (member.arguments or ""):gsub("[^,]+", "")
        described[member.name] = member.text ~= "" and (member.type ~= nil or #member.parameters == commas)
      end
      for _, field in ipairs(catalogue.class(name).fields) do
        described[field.name:match("[%w_]+")] = field.text ~= ""
      end
      for export in pairs(require(modules.full_name(name))) do
        lacking[#lacking + 1] = not described[export] and export or nil
      end
      assert.same({}, lacking)
    end)
  end
end)
