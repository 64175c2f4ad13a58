-- Whether to play, on 14 days: J. R. Quinlan, Induction of Decision Trees, 1986,
-- as I. Witten and E. Frank give it in Data Mining.
local data = require("moonlab.data")
local makers = require("moonlab.data.makers")
local options = require("moonlab.support.options")

-- Outlook, temperature and humidity in words, the same two in degrees Fahrenheit and percent, wind, and the answer.
local DAYS = {
  { "sunny", "hot", "high", 85, 85, "false", "no" },
  { "sunny", "hot", "high", 80, 90, "true", "no" },
  { "overcast", "hot", "high", 83, 86, "false", "yes" },
  { "rainy", "mild", "high", 70, 96, "false", "yes" },
  { "rainy", "cool", "normal", 68, 80, "false", "yes" },
  { "rainy", "cool", "normal", 65, 70, "true", "no" },
  { "overcast", "cool", "normal", 64, 65, "true", "yes" },
  { "sunny", "mild", "high", 72, 95, "false", "no" },
  { "sunny", "cool", "normal", 69, 70, "false", "yes" },
  { "rainy", "mild", "normal", 75, 80, "false", "yes" },
  { "sunny", "mild", "normal", 75, 70, "true", "yes" },
  { "overcast", "mild", "high", 72, 90, "true", "yes" },
  { "overcast", "hot", "normal", 81, 75, "false", "yes" },
  { "rainy", "mild", "high", 71, 91, "true", "no" },
}

---@param given? table `numeric = true` gives temperature and humidity as numbers.
---@return moonlab.Dataset
return function(given)
  local first = makers.options("weather", given, { numeric = options.boolean(false) }).numeric and 4 or 2
  local rows = {}
  for i, day in ipairs(DAYS) do
    rows[i] = { day[1], day[first], day[first + 1], day[6], day[7] }
  end
  return data.table({ columns = { "outlook", "temperature", "humidity", "windy", "play" }, rows = rows })
end
