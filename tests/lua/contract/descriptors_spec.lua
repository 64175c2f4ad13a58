-- What every module shares, checked for each descriptor on the arguments of its own example.
local catalogue = require("moonlab.help.catalogue")
local declared = require("moonlab.help.declared")
local help = require("moonlab.help")
local helper = require("support.helper")
local options = require("moonlab.support.options")

local function silent() end

-- An example that is cut short does not remove its files, so they go in a folder that the tests remove.
local os_with_scratch = options.merge(os, {
  tmpname = function()
    return helper.file("example", "")
  end,
})

-- Runs the example up to its first call of the descriptor, and gives that call's arguments and options.
local function arguments_of(descriptor)
  local run, arguments = descriptor.run, nil
  descriptor.run = function(...)
    arguments = table.pack(...)
    error(descriptor)
  end
  local globals = setmetatable({ print = silent, os = os_with_scratch }, { __index = _G })
  local example = assert(load(descriptor.example, "=example", "t", globals))
  local _, problem = pcall(example)
  descriptor.run = run
  assert(arguments, ("the example does not make the call: %s"):format(problem))
  return arguments
end

local function call_with(descriptor, more)
  local arguments = arguments_of(descriptor)
  arguments[arguments.n] = options.merge(arguments[arguments.n], more)
  return descriptor.call(table.unpack(arguments, 1, arguments.n))
end

local PLAIN_TYPES = { boolean = "boolean", string = "string", number = "number", integer = "number" }

-- The ways in which a result differs from the fields that its class declares.
local function differences(result, class)
  local found, known = {}, {}
  for _, field in ipairs(catalogue.inherited(class, "fields")) do
    local name, optional = field.name:match("^([%w_]+)(%??)$")
    local value = name and result[name]
    known[name or field.name] = true
    if name and value == nil and optional == "" and not field.type:find("%?$") then
      table.insert(found, name .. " is missing")
    elseif value ~= nil and PLAIN_TYPES[field.type] and PLAIN_TYPES[field.type] ~= type(value) then
      table.insert(found, name .. " is no " .. field.type)
    elseif value ~= nil and field.type:find('^"[%w_"|]*"$') and not field.type:find('"' .. value .. '"', 1, true) then
      table.insert(found, ("%s is %s"):format(name, value))
    end
  end
  for name in pairs(result) do
    if type(name) == "string" and not (known[name] or known["[string]"] or name:find("^_")) then
      table.insert(found, name .. " is not declared")
    end
  end
  return found
end

-- A perceptron's reason is a sentence, which must hold the word in its field `limit`.
local function limit_of(result)
  local limit = rawget(result, "limit")
  return limit and result.reason:match(limit) or result.reason
end

local function check_outcome(descriptor, result)
  assert.is_string(result.status)
  assert.is_true(result.seconds >= 0)
  if result.status == "limit" and result.reason ~= "memory" then
    assert.is_table(descriptor.options[limit_of(result)], "the reason names no option: " .. tostring(result.reason))
  end
  assert.same({}, differences(result, assert(catalogue.class(descriptor.gives:match("^%S+")))))
end

for _, descriptor in ipairs(declared.descriptors()) do
  describe(descriptor.name, function()
    it("has help, for each option too", function()
      local page, found = help.text(descriptor.call)
      assert.is_true(found)
      assert.matches(descriptor.help:match("[^\n]*"), page, 1, true)
      for name, option in pairs(descriptor.options or {}) do
        assert.matches("%.$", option.help or name .. " has no help")
        assert.matches("\n  " .. name .. "?: ", page, 1, true)
        assert.is_true(option.default == nil or option.accepts(option.default) and true, name)
      end
    end)

    if descriptor.options then
      it("refuses an unknown option, and offers the nearest", function()
        local longest = ""
        for name in pairs(descriptor.options) do
          longest = #name > #longest and name or longest
        end
        helper.raises(function()
          call_with(descriptor, { [longest .. "x"] = 1 })
        end, descriptor.name, ('no option "%sx"'):format(longest), longest ~= "" and ('"%s"?'):format(longest) or nil)
      end)
    end

    if descriptor.long then
      it("gives a status, its time, and the fields that it declares", function()
        check_outcome(descriptor, call_with(descriptor, {}))
      end)

      it("repeats", function()
        moonlab.seed(1)
        local first = tostring(call_with(descriptor, {}))
        moonlab.seed(1)
        assert.equal(first, tostring(call_with(descriptor, {})))
      end)

      for _, name in ipairs({ "threads", "workers" }) do
        if descriptor.options[name] then
          it("gives the same for any number of " .. name, function()
            moonlab.seed(1)
            local alone = tostring(call_with(descriptor, { [name] = 1 }))
            moonlab.seed(1)
            assert.equal(alone, tostring(call_with(descriptor, { [name] = 3 })))
          end)
        end
      end

      if descriptor.options.trace then
        it("sets out its trace as a worked solution, even when it was cut short", function()
          for _, seconds in ipairs({ 0.02, 1e-9 }) do
            local result = call_with(descriptor, { trace = true, seconds = seconds })
            assert.is_string((result[1] or result):table()) -- a comparison is a list of results
          end
        end)
      end

      it("stops when its time is up", function()
        local result = call_with(descriptor, { seconds = 1e-9 })
        check_outcome(descriptor, result)
        if not descriptor.one_pass then
          assert.same({ "limit", "seconds" }, { result.status, limit_of(result) })
        end
        assert.is_string(tostring(result))
      end)

      it("takes math.huge for every cap", function()
        check_outcome(descriptor, call_with(descriptor, { seconds = math.huge }))
        for name, option in pairs(descriptor.options) do
          if option.cap then
            check_outcome(descriptor, call_with(descriptor, { [name] = math.huge, seconds = 0.02 }))
          end
        end
      end)
    end
  end)
end

describe("the help of `load`", function()
  local FOLDERS = {
    csp = "problems/csp",
    data = "datasets",
    ga = "problems/ga",
    logic = "programs",
    minimax = "games",
    prob = "networks",
    rl = "worlds",
    search = "problems/search",
  }
  for module, folder in pairs(FOLDERS) do
    it("names every file of scripts/" .. folder, function()
      local page = help.text(module .. ".load")
      for _, file in ipairs(require("moonlab.support.files").list("scripts/" .. folder)) do
        local name = file:match("^(.*)%.lua$") or file:match("^(.*)%.pl$")
        if name then
          assert.matches('"' .. name .. '"', page, 1, true)
        end
      end
    end)
  end
end)
