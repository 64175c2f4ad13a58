-- The operations of the intermediate form. Each is a C function of the same name, in runtime/ or, when it takes a
-- request, written for one shape by emit/helpers.lua. A test compares these signatures with the C.
local M = {}

---How C holds a value. A "value" carries its tag, and can be anything.
---@alias moonlab.compiler.Form "integer"|"float"|"boolean"|"string"|"table"|"closure"|"value"

---@alias moonlab.compiler.Takes
---| moonlab.compiler.Form A value; for "integer", a plain number will do.
---| "list" Any number of values, which C gets as a count and an array.
---| "why" The reason to give if the operation must leave the call to the interpreter.
---| "request" A moonlab.compiler.Request.

---@class moonlab.compiler.Request
---@field shape moonlab.compiler.Shape
---@field field? string|integer
---@field names? string[] All that a key can be.
---@field items? integer How many a constructor lists.
---@field source? moonlab.compiler.Shape

---@class moonlab.compiler.Operation
---@field name string
---@field takes moonlab.compiler.Takes[]
---@field gives? moonlab.compiler.Form

---@param names string One or several.
---@param signature string Such as "table integer -> value".
local function declare(names, signature)
  local parameters, gives = signature:match("^([^-]*)%-?>? ?(%a*)$")
  local takes = {}
  for word in parameters:gmatch("%a+") do
    takes[#takes + 1] = word
  end
  for name in names:gmatch("%S+") do
    M[name] = { name = name, takes = takes, gives = gives ~= "" and gives or nil }
  end
end

-- Numbers.
declare([[add_integers sub_integers mul_integers mod_integers idiv_integers mod_natural_integers idiv_natural_integers
  mod_once_integers band_integers bor_integers bxor_integers shl_integers shr_integers max_integers min_integers]],
  "integer integer -> integer")
declare("add_floats sub_floats mul_floats div_floats mod_floats idiv_floats pow_floats math_atan2 math_log_base",
  "float float -> float")
declare("negate_float abs_float math_sqrt math_sin math_cos math_tan math_asin math_acos math_exp math_log",
  "float -> float")
declare("abs_integer", "integer -> integer")
declare("math_floor math_ceil", "float why -> integer")
declare("to_float", "value -> float")
declare("to_integer", "value -> integer")

-- Comparisons.
declare("lt_integers le_integers eq_integers", "integer integer -> boolean")
declare("lt_floats le_floats eq_floats", "float float -> boolean")
declare("lt_strings le_strings", "string string -> boolean")
declare("lt_numbers le_numbers eq_numbers identical equal same_content", "value value -> boolean")
declare("is_function_up_to", "closure integer -> boolean")

-- Loops. They are charged for their work, so that Ctrl-C is looked for now and then.
declare("charge", "integer")
declare("charge_between charge_below", "integer integer")
declare("charge_for", "table")
declare("same_integer", "integer -> integer")
declare("next_integer", "integer integer -> integer")
declare("integer_limit", "value integer -> integer")
declare("integers_go_on", "integer integer integer -> boolean")
declare("floats_begin floats_go_on", "float float float -> boolean")
declare("sorted_keys", "request table boolean -> integer")
declare("extent", "request table integer boolean -> integer")
declare("has_more_keys", "table integer integer integer -> boolean")
declare("key_at", "integer integer -> value")
declare("had_field", "integer integer -> boolean")

-- Strings.
declare("string_length", "string -> integer")
declare("concat", "list -> string")
declare("join", "table integer string -> string")
declare("substring", "string integer integer -> string")
declare("byte", "string integer -> value")
declare("key", "value -> string")

-- Tables.
declare("new", "request -> table")
declare("copy", "request table -> table")
declare("item", "request table integer -> value")
declare("field", "request table -> value")
declare("named", "request table string -> value")
declare("set_named", "request table string value")
declare("look_up look_up_in_map", "table value -> value")
declare("set_item", "request table integer value")
declare("set_field", "request table value")
declare("store store_in_map", "table value value")
declare("extend", "request table integer table")
declare("length", "request table why -> integer")
declare("is_empty has_one_pair", "table -> boolean")
declare("check_new", "table why")
declare("check_unpack", "request table")
declare("has_metatable", "value integer -> boolean")
declare("set_metatable", "table integer boolean")
declare("get_meta", "request table -> value")
declare("set_meta", "request table value")

-- Effects.
declare("variable", "integer -> value")
declare("set_variable", "integer value")
declare("save", "table value")
declare("random_float", "-> float")
declare("random_integer", "integer integer -> integer")
declare("call_out", "integer list -> value")
declare("object", "integer -> value")
declare("thrown", "-> value")
declare("set_result_count", "integer")
declare("result_count", "-> integer")

-- The program that genetic programming is scoring.
declare("run_program", "list -> float")
declare("program_size", "-> integer")

---@type table<string, moonlab.compiler.Operation>
return setmetatable(M, {
  __index = function(_, name) error("there is no operation " .. name, 2) end,
})
