local catalogue = require("moonlab.help.catalogue")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local modules = require("moonlab.support.modules")

local manual = dofile("scripts/tools/manual.lua")

local pages = { "README.md" }
for _, folder in ipairs({ "docs", "docs/reference" }) do
  for _, name in ipairs(files.list(folder)) do
    if name:find("%.md$") then
      table.insert(pages, folder .. "/" .. name)
    end
  end
end

local function without_code(page)
  return (page:gsub("\n```.-\n```", ""))
end

-- GitHub makes an anchor of a heading's letters, digits, hyphens and underscores, with a hyphen for each space.
local function has_anchor(path, anchor)
  for heading in ("\n" .. without_code(files.read(path))):gmatch("\n#+ ([^\n]+)") do
    if heading:lower():gsub("[^%w\128-\255 _-]", ""):gsub(" ", "-") == anchor then
      return true
    end
  end
  return false
end

describe("the manual", function()
  for _, path in ipairs(pages) do
    local page = files.read(path)
    if manual.has_examples(page) then
      it("has examples that print and draw what it shows: " .. path, function()
        local folder = helper.folder()
        assert.same({}, manual.run(page, files.name_of(path), folder))
        for _, name in ipairs(manual.pictures(page)) do
          assert.equal("file", files.kind(folder .. "/" .. name), "no example saves " .. name)
        end
      end)
    end

    it("has links that lead somewhere: " .. path, function()
      local broken = {}
      for file, anchor in without_code(page):gsub("`[^`]*`", ""):gmatch("%]%(([^)#:]*)#?([^):]*)%)") do
        local target = file == "" and path or files.folder_of(path) .. "/" .. file
        if not (files.kind(target) and (anchor == "" or has_anchor(target, anchor))) then
          table.insert(broken, file .. "#" .. anchor)
        end
      end
      assert.same({}, broken)
    end)
  end

  it("keeps no picture that it does not show, and no two pages draw the same", function()
    local shown = {}
    for _, path in ipairs(pages) do
      for _, name in ipairs(manual.pictures(files.read(path))) do
        table.insert(shown, name)
      end
    end
    table.sort(shown)
    assert.same(shown, files.kind("docs/pictures") and files.list("docs/pictures") or {})
  end)

  it("would fail with a line's output that is not the true one", function()
    local page = "```lua\nprint(1, 2) --> 1  2\nprint('a b c') --> a ... c\nprint(3) --> 4\n```"
    helper.raises(function()
      manual.run(page, "page.md", helper.folder())
    end, 'page.md:4: the manual promises "4", and it prints "3"')
  end)

  it("has a tool that mends only the outputs that are not true", function()
    local page = "```lua\nprint(1, 2)\n```\n```output\n1 ...\n```\n```lua\nprint(3, 4)\n```\n```output\n%s\n```\n"
    local path = helper.file("page.md", page:format("5\n6"))
    assert.equal("", helper.moonlab({ "scripts/tools/examples.lua", path }).errors)
    assert.equal(page:format("3       4"), files.read(path))
  end)

  it("has a reference that describes each type once, and shows no private field", function()
    local page_of = {}
    for _, name in ipairs(files.list("docs/reference")) do
      local page = files.read("docs/reference/" .. name)
      assert.is_nil(page:match("\n| `_[^\n]*"))
      for heading in page:gmatch("\n###? ([^\n]+)") do
        assert.is_nil(page_of[heading], heading)
        page_of[heading] = name
      end
    end
    assert.equal("data.md", page_of.Dataset)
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
