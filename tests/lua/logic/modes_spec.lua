-- Random goals, with each argument given or left open, against SWI-Prolog.
local core = require("moonlab.native.core")
local prolog = require("support.prolog")

local random = core.generator(15)

local function pick(list)
  return list[random(#list)]
end

local function letters(most)
  local chosen = {}
  for i = 1, random(0, most) do
    chosen[i] = pick({ "a", "a", "b", "é", "-", "1" })
  end
  return chosen
end

local function list_of(item)
  return function()
    local items = {}
    for i = 1, random(0, 3) do
      items[i] = item()
    end
    return "[" .. table.concat(items, ", ") .. (#items > 0 and random(8) == 1 and "|_" or "") .. "]"
  end
end

local MAKE = {
  short = function() return "'" .. table.concat(letters(1)) .. "'" end,
  atom = function() return "'" .. table.concat(letters(4)) .. "'" end,
  text = function() return '"' .. table.concat(letters(6)) .. '"' end,
  count = function() return tostring(random(0, 3)) end,
  number = function() return pick({ "1", "11", "-1", "1.5" }) end,
  numeral = function() return pick({ "'11'", "'-1'", "'+1'", "'1.5'", "'0x1'", "'1e1'", "'1a'", "''", "'1.'" }) end,
  code = function() return pick({ "97", "233", "49" }) end,
  char = function() return pick({ "a", "é", "'1'" }) end,
}
MAKE.chars, MAKE.codes, MAKE.atoms = list_of(MAKE.char), list_of(MAKE.code), list_of(MAKE.short)
MAKE.digits = list_of(function() return pick({ "'1'", "'1'", "'2'" }) end)

local SIGNATURES = {
  "atom_concat short short atom", "string_concat short short atom", "atom_length atom count",
  "sub_atom atom count count count short", "sub_string text count count count short", "atom_chars atom chars",
  "atom_codes atom codes", "string_chars text chars", "string_codes text codes", "char_code char code",
  "atom_number numeral number", "number_chars number digits", "atom_string short short", "upcase_atom atom short",
  "atomic_list_concat atoms atom", "atomic_list_concat atoms char atom", "split_string text short short open",
  "name atom codes", "string_length text count",
}

local function agree(program, goals, least_answered)
  local differences, answered = prolog.differences(program, goals)
  assert(#differences == 0, table.concat(differences, "\n", 1, math.min(#differences, 6)))
  assert.is_true(answered >= least_answered, answered .. " had answers")
end

local function term(depth, variables)
  local choice = random(depth > 0 and 6 or 4)
  if choice <= 2 then
    return pick(variables)
  elseif choice <= 4 then
    return pick({ "a", "b", "1", "1.5" })
  elseif choice == 5 then
    return ("g(%s)"):format(term(depth - 1, variables))
  end
  return ("f(%s, %s)"):format(term(depth - 1, variables), term(depth - 1, variables))
end

describe("as in SWI-Prolog,", function()
  for _, signature in ipairs(SIGNATURES) do
    it(signature .. " works in every mode", function()
      local name, types = signature:match("(%S+) (.*)")
      local goals = {}
      for i = 1, 120 do
        local arguments = {}
        for argument_type in types:gmatch("%S+") do
          local is_open = argument_type == "open" or random(#arguments == 0 and 4 or 2) == 1
          table.insert(arguments, is_open and "X" .. #arguments or MAKE[argument_type]())
        end
        goals[i] = ("%s(%s)"):format(name, table.concat(arguments, ", "))
      end
      agree("", goals, 10)
    end)
  end

  it("bagof, setof, findall and aggregate_all gather and group", function()
    local facts, goals = {}, {}
    for i = 1, 300 do
      local variables = i % 2 == 0 and { "A", "B", "_" } or { "a", "c" }
      for _ = 1, random(1, 6) do
        table.insert(facts, ("r%d(%d, %s, %s)."):format(i, random(3), term(1, variables), term(1, variables)))
      end
      local call = pick({ "bagof(_N, %s, _L)", "setof(_N, %s, _L)", "bagof(_N, _X^%s, _L)",
        "setof(_N, _X^_Y^%s, _L)", "findall(_N-_X, %s, _L)", "aggregate_all(count, %s, _L)",
        "aggregate_all(max(_N), %s, _L)", "bagof(_N, %s, [_L])" })
      local goal = call:format(("r%d(_N, _X, %s)"):format(i, pick({ "_Y", "_Y", "_", "a" })))
      -- The order of groups whose keys hold variables is left to the system.
      goals[i] = ("findall(_Z, (%s, _Z = [_X, _Y, _L], numbervars(_Z, 0, _)), _Zs), msort(_Zs, Groups)"):format(goal)
    end
    agree(table.concat(facts, "\n"), goals, 250)
  end)

  it("the occurs check, variants and dif judge pairs of terms", function()
    local goals, variables = {}, { "X", "Y", "Z" }
    for i = 1, 900 do
      local form = pick({ "unify_with_occurs_check(%s, %s)", "%s =@= %s", "subsumes_term(%s, %s)",
        "dif(%s, %s), member(X, [a, g(a)]), member(Y, [a, X]), member(Z, [Y, 1])" })
      goals[i] = form:format(term(2, variables), term(2, variables))
    end
    agree("", goals, 200)
  end)

  it("lists are searched, indexed and sorted, and conditions choose their branch", function()
    local goals = {}
    local function item()
      return term(1, { "X", "Y" })
    end
    -- It shares no variable with an item, so that no cyclic term is made.
    local function list_item()
      return term(1, { "_" })
    end
    local function ground()
      return term(1, { "c", "2" })
    end
    local parts = { T = item, G = ground, L = list_of(list_item), N = MAKE.count }
    function parts.W()
      return ("[%s, %s, %s, %s]"):format(ground(), ground(), ground(), ground())
    end
    for i = 1, 900 do
      goals[i] = pick({ "memberchk(#T, #L)", "dif(X, a), memberchk(#T, #L), ground(X)", "nth0(#N, #L, #T)",
        "nth1(#N, #L, #T)", "nth1(I, #W, #T)", "compare(O, #G, #G)", "compare(<, #G, #G)", "predsort(compare, #W, S)",
        "between(#N, #N, I)", "member(X, [a, 1]), ( #T == #T -> R = 1 ; member(R, [2, 3]) )",
        "member(X, [1, 2, 3]), ( X > #N -> ! ; true )", "member(X, [1, 2]), ( X < #N *-> member(R, [a, b]) )",
        "catch(( X > #N -> R = 1 ; R = 2 ), error(E, _), true)" }):gsub("#(%u)", function(letter)
        return parts[letter]()
      end)
    end
    agree("", goals, 400)
  end)

  it("indexed clauses keep their order while they change", function()
    local goals = {}
    local function head(variables)
      return ("p(%s, %s, %s)"):format(term(0, variables), term(2, variables), term(1, variables))
    end
    local function change()
      local fact = head(random(8) == 1 and { "_" } or { "c", "d" })
      return pick({ "assertz(%s)", "assertz(%s)", "asserta(%s)" }):format(fact)
    end
    for i = 1, 900 do
      local pattern = ("_P = %s"):format(head({ "_" }))
      goals[i] = pick({ change(), change(), change(), change(),
        pattern .. ", _P, P = _P", pattern .. ", retract(_P), P = _P",
        ("%s, limit(3, _P), P = _P, %s, ignore(retract(%s))"):format(pattern, change(), head({ "_" })) })
    end
    agree(":- dynamic p/3.", goals, 500)
  end)

  it("facts are found by what follows a variable inside a term", function()
    local goals = {}
    local function row(variables)
      return ("r([%s, %s|%s])"):format(term(2, variables), term(1, variables), term(1, variables))
    end
    for i = 1, 600 do
      local fact = row(i % 100 == 0 and { "_" } or { "c", "d" })
      goals[i] = i % 2 == 0 and ("assertz(%s)"):format(fact) or ("_P = %s, _P, P = _P"):format(row({ "_" }))
    end
    agree(":- dynamic r/1.", goals, 300)
  end)
end)
