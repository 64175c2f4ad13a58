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

-- The page with all but its Lua blocks blanked, so that an error gives the page's own line.
-- A block that returns stands for a whole file, and is run as a function.
local function examples_of(page)
  local lines, opened, blocks = {}, nil, 0
  for line in files.read(page):gmatch("[^\n]*") do
    local is_fence = line:find("^```") ~= nil
    lines[#lines + 1] = opened and not is_fence and line or ""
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

describe("the manual", function()
  for _, page in ipairs(pages_in("docs/reference", pages_in("docs", { "README.md" }))) do
    local examples = examples_of(page)
    if examples then
      it("has examples that run: " .. page, function()
        local name = files.name_of(page)
        local run = helper.moonlab({ name }, { folder = helper.folder({ [name] = examples }), seconds = 120 })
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
