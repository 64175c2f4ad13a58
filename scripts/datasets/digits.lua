-- 1,797 handwritten digits of 8 × 8 pixels: E. Alpaydin and C. Kaynak, 1998. See NOTICE.md.
-- A line of digits.txt is 64 amounts of ink, from 0 to g (16), and then the digit.
local makers = require("moonlab.data.makers")
local native = require("moonlab.native.data")

local MOST_INK, SIDE = 16, 8

---@param given? table
---@return moonlab.Dataset
return function(given)
  makers.options("digits", given)
  local bytes, images, labels = {}, {}, {}
  for ink = 0, MOST_INK do
    bytes[("0123456789abcdefg"):sub(ink + 1, ink + 1)] = string.char((ink * 255 + MOST_INK // 2) // MOST_INK)
  end
  for inks, digit in require("moonlab.native.embedded").read("scripts/datasets/digits.txt"):gmatch("(%w+) (%d)") do
    images[#images + 1], labels[#labels + 1] = inks:gsub(".", bytes), string.char(tonumber(digit, 10))
  end
  return (native.idx(
    native.string_bytes((">I4I4I4I4"):pack(0x803, #images, SIDE, SIDE) .. table.concat(images)),
    native.string_bytes((">I4I4"):pack(0x801, #labels) .. table.concat(labels))
  ))
end
