-- Reads a graph in the format of the DIMACS colouring challenge: "c" begins a comment, "p edge VERTICES EDGES" comes
-- once, and then "e A B" for each edge.
local data = require("moonlab.native.data")
local errors = require("moonlab.support.errors")
local text = require("moonlab.support.text")

local M = {}

local MOST_VERTICES = 1000000

---Published files list an edge once or both ways, and count either. So only too few lines show a file that was cut.
---A loop is left out, as the published colourings leave it out.
---@param source string
---@param path string For messages.
---@return integer vertices
---@return integer[][] edges Each once.
function M.parse(source, path)
  local vertices, promised, listed, edges, seen = nil, 0, 0, {}, {}
  for number, line in ipairs(text.lines(source)) do
    local function refuse(format, ...)
      errors.raise("%s, line %d: %s", path, number, format:format(...))
    end
    line = line:gsub("\u{A0}", " "):lower()
    local letter = line:match("^%s*(%S)")
    if letter == "e" and vertices then
      local first, second = line:match("^%s*e%s+(%d+)%s+(%d+)%f[%s\0]")
      local a, b = tonumber(first) or 0, tonumber(second) or 0
      if not first then
        refuse('an edge is written "e 1 2", and this is "%s".', text.cut(text.trim(line), 40))
      elseif math.min(a, b) < 1 or math.max(a, b) > vertices then
        refuse("the vertices are 1 to %d, and this edge joins %s and %s.", vertices, a, b)
      end
      local key = math.min(a, b) * MOST_VERTICES + math.max(a, b)
      if a ~= b and not seen[key] then
        seen[key], edges[#edges + 1] = true, { a, b }
      end
      listed = listed + 1
    elseif letter == "p" and not vertices then
      local format, first, second = line:match("^%s*p%s+(%a+)%s+(%d+)%s+(%d+)%s*$")
      if format == "cnf" then
        refuse("these are clauses, not a graph. Read them with logic.read_dimacs.")
      elseif not format then
        refuse('the sizes are written "p edge VERTICES EDGES", and this is "%s".', text.cut(text.trim(line), 40))
      elseif tonumber(first) > MOST_VERTICES then
        refuse("a graph may have at most %s vertices.", text.number(MOST_VERTICES))
      end
      vertices, promised = math.tointeger(tonumber(first)), tonumber(second) --[[@as number]]
    elseif letter == "e" or letter == "p" then
      refuse('a file has one line "p edge VERTICES EDGES", before its edges.')
    elseif letter and letter ~= "c" and not line:find("^%s*%a%s") then -- other letters give weights and the like
      refuse('a line begins with c, p or e, and this is "%s".', text.cut(text.trim(line), 40))
    end
  end
  if not vertices then
    errors.raise('%s is no DIMACS graph: it has no line "p edge VERTICES EDGES".', path)
  elseif listed < promised and 2 * listed ~= promised then
    errors.raise("%s promises %s, and lists %s. Was it cut short?", path, text.count(promised, "edge"), listed)
  end
  return vertices --[[@as integer]], edges
end

---The file may be gzipped, or in UTF-16.
---@param path string
---@return integer vertices
---@return integer[][] edges
function M.read(path)
  local bytes = data.file_bytes(path)
  local start = data.bytes_text(bytes, 2)
  if start == "\xFF\xFE" or start == "\xFE\xFF" then
    local decoded, reason = data.decode(bytes, "UTF-16")
    if not decoded then
      errors.raise("%s: %s", path, reason)
    end
  end
  local source = data.bytes_text(bytes)
  data.discard(bytes)
  return M.parse(source, path)
end

return M
