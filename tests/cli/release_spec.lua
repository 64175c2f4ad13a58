-- The promises to users of 0.1.0: their scripts run, and what they stored opens whole.
-- tests/reference/release.lua made the fixtures, with that release's program.
local answers = require("support.answers")
local catalogue = require("moonlab.help.catalogue")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")
local sweep = require("moonlab.sweep")

local manual = dofile("scripts/tools/manual.lua")

local RELEASE = "tests/fixtures/0.1.0/"

local function recorded(name)
  return assert(load("return " .. files.read(RELEASE .. name), name, "t", {}))()
end

-- Lists the places where `now` lacks or differs from what `before` has. It may have more fields.
local function differences(before, now, path, found)
  if type(before) == "table" and type(now) == "table" then
    if #before ~= #now then
      table.insert(found, ("%s had %d items, and has %d"):format(path, #before, #now))
    end
    for key, item in pairs(before) do
      differences(item, now[key], path .. "." .. tostring(key), found)
    end
  elseif math.type(before) == "float" and type(now) == "number" and math.abs(before - now) <= 1e-5 then
    return found -- Nets sum in another order on another processor.
  elseif before ~= now and (before == before or now == now) then -- NaN differs from itself.
    table.insert(found, ("%s was %s, and is %s"):format(path, tostring(before), tostring(now)))
  end
  return found
end

describe("the manual of 0.1.0", function()
  for _, name in ipairs(files.list(RELEASE .. "manual")) do
    it("has examples that still run: " .. name, function()
      assert.same({}, manual.run(files.read(RELEASE .. "manual/" .. name), name, helper.folder()))
    end)
  end

  it("shows no function, option or field that has gone", function()
    local function add_fields(names, class)
      for _, field in ipairs(class and catalogue.public_fields(class) or {}) do
        names[field.name:gsub("%?$", "")] = true
      end
    end
    local function names_under(owner, member_name)
      local class, names = catalogue.class(owner), {}
      if not class or member_name == "" then
        add_fields(names, class)
        return class and names
      end
      for _, member in ipairs(catalogue.inherited(class, "members")) do
        if member.name == member_name then
          for _, other in ipairs(catalogue.mentioned(member)) do
            add_fields(names, other.name:find("Options$") and other)
          end
          return names
        end
      end
      return nil
    end
    local gone = {}
    for line in io.lines(RELEASE .. "names.txt") do
      local subject, wanted = line:match("^(%S+)(.*)$")
      local names = names_under(subject:match("^([^:]*):?(.*)$"))
      if not names then
        table.insert(gone, subject)
      end
      for name in wanted:gmatch("%S+") do
        if names and not names[name] then
          table.insert(gone, subject .. " " .. name)
        end
      end
    end
    assert.equal("", table.concat(gone, "\n"))
  end)
end)

describe("a model that 0.1.0 saved", function()
  for _, file in ipairs(files.list(RELEASE .. "models")) do
    local name = file:match("^(.*)%.model$")
    if name then
      it("has the same fields and answers, and keeps them when it is saved again: " .. name, function()
        local record, copy = recorded("models/" .. name .. ".txt"), helper.folder() .. "/" .. file
        moonlab.load(RELEASE .. "models/" .. file):save(copy)
        for _, path in ipairs({ RELEASE .. "models/" .. file, copy }) do
          local now = answers.of_model(moonlab.load(path), record.fields, record.calls)
          assert.equal("", table.concat(differences(record.answers, now, name, {}), "\n"))
        end
      end)
    end
  end
end)

describe("a sweep folder that 0.1.0 stored", function()
  local folder
  before_each(function()
    folder = helper.folder()
    programs.run({ "cp", "-rT", RELEASE .. "sweep", folder })
  end)

  it("has the same runs, summary and dataset", function()
    local found = differences(recorded("sweep/answers.txt"), answers.of_sweep(folder .. "/runs"), "sweep", {})
    assert.equal("", table.concat(found, "\n"))
  end)

  it("grows, and loses no run or file", function()
    local before = sweep.runs(folder .. "/runs")
    local words = { "sweep", "experiment.lua", "--out", "runs", "--keep", "--seeds", "4" }
    local run = helper.moonlab(words, { folder = folder })
    local after = {}
    for _, record in ipairs(sweep.runs(folder .. "/runs")) do
      after[record.id] = record
    end
    local kept = 0
    for _, record in ipairs(before) do
      if record.status == "ok" then
        kept = kept + 1
        assert.same(record, after[record.id])
        assert.equal("kept", files.read(("%s/runs/runs/%s/kept.txt"):format(folder, record.id)))
      end
    end
    assert.same({ 4, 8 }, { kept, #sweep.runs(folder .. "/runs") }, run.errors)
  end)
end)

it("the comparison would notice a lost field, a changed number and a longer list", function()
  local found = differences({ a = 1, b = { 0.5 }, c = {} }, { b = { 0.6 }, c = { 1 }, d = 1 }, "x", {})
  table.sort(found)
  assert.same({ "x.a was 1, and is nil", "x.b.1 was 0.5, and is 0.6", "x.c had 0 items, and has 1" }, found)
end)
