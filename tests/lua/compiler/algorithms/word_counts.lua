-- A naive Bayes filter over made-up messages: words as keys, patterns, and a sorted report.
local SYLLABLES = { "ba", "ko", "mi", "ru", "sel", "tan", "vo", "wen", "zi", "pha", "gor", "lu" }

local function message(label)
  local words = {}
  for i = 1, 25 do
    local word = ""
    for _ = 1, math.random(1, 3) do
      word = word .. SYLLABLES[label == "spam" and math.random(1, 10) or math.random(2, 12)]
    end
    words[i] = i == 1 and word:sub(1, 1):upper() .. word:sub(2) or word
  end
  return table.concat(words, " ") .. "."
end

return function(count)
  local counts, totals, right = { spam = {}, ham = {} }, { spam = 0, ham = 0 }, 0
  for i = 1, count do
    local label = i % 3 == 0 and "spam" or "ham"
    local text, scores = message(label):lower(), {}
    for _, class in ipairs({ "spam", "ham" }) do
      scores[class] = 0
      for word in text:gmatch("%a+") do
        scores[class] = scores[class] + math.log(((counts[class][word] or 0) + 1) / (totals[class] + 2000))
      end
    end
    if (scores.spam > scores.ham and "spam" or "ham") == label then right = right + 1 end
    for word in text:gmatch("%a+") do
      counts[label][word] = (counts[label][word] or 0) + 1
      totals[label] = totals[label] + 1
    end
  end
  local common = {}
  for word in pairs(counts.spam) do common[#common + 1] = word end
  table.sort(common, function(a, b)
    if counts.spam[a] ~= counts.spam[b] then return counts.spam[a] > counts.spam[b] end
    return a < b
  end)
  return right / count, table.concat(common, " ", 1, 5)
end
