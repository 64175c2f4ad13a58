-- Lights Out on the bits of one integer.
local W = 4
local function bit(r, c)
  if r < 0 or r >= W or c < 0 or c >= W then return 0 end
  return 1 << (r * W + c)
end
local all = {}
for i = 0, W * W - 1 do all[#all + 1] = i end

return {
  start = 0x8421 ~ 0x0002,
  goal = 0,
  actions = function() return all end,
  result = function(s, i)
    local r, c = i // W, i % W
    return s ~ bit(r, c) ~ bit(r - 1, c) ~ bit(r + 1, c) ~ bit(r, c - 1) ~ bit(r, c + 1)
  end,
}
