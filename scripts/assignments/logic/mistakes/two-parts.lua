-- It reads only the first two parts of an & or an |.
-- Diagnosis: & and | can have more than two parts
local M = require("solution")

local holds = M.holds
function M.holds(sentence, model)
  if type(sentence) == "table" and #sentence > 2 then
    sentence = { connective = sentence.connective, sentence[1], sentence[2] }
  end
  return holds(sentence, model)
end

return M
