-- It counts through the models in binary, from all true.
local M = require("solution")

function M.counterexample(knowledge, query)
  local names, seen, parts = {}, {}, { query, table.unpack(knowledge) }
  for _, part in ipairs(parts) do
    if type(part) == "table" then
      table.move(part, 1, #part, #parts + 1, parts)
    elseif not seen[part] then
      names[#names + 1], seen[part] = part, true
    end
  end
  for bits = 0, (1 << #names) - 1 do
    local model, fits = {}, true
    for i, name in ipairs(names) do
      model[name] = bits >> (i - 1) & 1 == 0
    end
    for _, sentence in ipairs(knowledge) do
      fits = fits and M.holds(sentence, model)
    end
    if fits and not M.holds(query, model) then
      return model
    end
  end
  return nil
end

return M
