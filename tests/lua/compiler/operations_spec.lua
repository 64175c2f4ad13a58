local build = require("moonlab.compiler.build")
local emit = require("moonlab.compiler.emit")
local forms = require("moonlab.compiler.emit.forms")
local ops = require("moonlab.compiler.ir.operations")

local PARAMETERS = { list = "rt_int, const rt_value *", why = "const char *" }

-- A table or a closure may be declared const.
local function check_of(operation, signature)
  local parameters = { "rt_run *" }
  for _, takes in ipairs(signature) do
    table.insert(parameters, PARAMETERS[takes] or forms.C_TYPES[takes])
  end
  return ('_Static_assert(__builtin_types_compatible_p(__typeof__(%s), %s(%s)), "%s");\n'):format(operation.name,
    forms.C_TYPES[operation.gives] or "void", table.concat(parameters, ", "):gsub("const ", ""), operation.name)
end

local function compile(checks)
  local parts = { '#pragma GCC diagnostic ignored "-Wattributes"\n#define const\n', emit.runtime(false) }
  local ok, refusal = pcall(build.build, table.concat(parts) .. table.concat(checks))
  return not ok and refusal.why or nil
end

describe("the intermediate form's operations", function()
  it("have the signatures of their C", function()
    local checks = {}
    for _, operation in pairs(ops) do
      if operation.takes[1] ~= "request" then
        table.insert(checks, check_of(operation, operation.takes))
      end
    end
    assert.is_nil(compile(checks))
    assert.matches("add_floats", compile({ check_of(ops.add_floats, { "integer", "float" }) }))
  end)

  it("are not made up by a slip of the pen", function()
    assert.error_matches(function() return ops.add_float end, "there is no operation add_float")
  end)
end)
