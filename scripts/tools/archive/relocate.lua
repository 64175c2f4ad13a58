-- conda writes its environment's path into libraries, which then look there for modules and settings.
-- This writes /usr/local in its place, as conda would: each string keeps its size, padded with zeros.
-- Usage: lua relocate.lua ENVIRONMENT FILE...
local environment = arg[1]:gsub("%p", "%%%0")

---@param text string
---@return string
local function relocated(text)
  local moved = text:gsub(environment, "/usr/local")
  return moved .. ("\0"):rep(#text - #moved)
end

for i = 2, #arg do
  local file <close> = assert(io.open(arg[i], "r+b"))
  local bytes = file:read("a"):gsub(environment .. "[^\0]*", relocated)
  assert(file:seek("set"))
  assert(file:write(bytes))
end
