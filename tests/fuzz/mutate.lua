-- Changes a whole number, word, string or bracket, which changing bytes seldom does without breaking the syntax.
local NUMBERS = { "0", "1", "2", "3", "-1", "0.5", "255", "65536", "1000000", "2147483647", "4294967296", "1e308" }
table.move({ "9223372036854775807", "-9223372036854775808", "-1e308", "1e-320", "-0.0" }, 1, 5, #NUMBERS + 1, NUMBERS)
local OTHERS = { "", "[]", "{}", '""', "true", "false", "null", "[[]]", "[0]", '{"$float":"nan"}', '{"$float":"inf"}' }
local TOKENS =
  { "%-?%d[%d.e]*", "%-?%d[%d.e]*", '"[^"]*"', "%b[]", "%b{}", "%b()", "%a[%w_]*", "[^\n]*\n", '"[%w_]+":' }

local function pick(list, random)
  return list[random(#list)]
end

-- Gives nil to leave this turn to libFuzzer.
return function(bytes, random)
  local pattern = pick(TOKENS, random)
  local first, last = bytes:find(pattern, random(#bytes + 1))
  if not first or random(5) <= 2 then
    return nil
  end
  local alike = bytes:match(pattern, random(#bytes)) or ""
  local choices = { pick(NUMBERS, random), pick(NUMBERS, random), pick(OTHERS, random), alike, alike:rep(2) }
  return bytes:sub(1, first - 1) .. pick(choices, random) .. bytes:sub(last + 1)
end
