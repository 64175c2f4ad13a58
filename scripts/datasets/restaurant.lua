-- Whether to wait for a table: the 12 examples of S. Russell and P. Norvig,
-- Artificial Intelligence: A Modern Approach.
local data = require("moonlab.data")
local makers = require("moonlab.data.makers")

---@param given? table
---@return moonlab.Dataset
return function(given)
  makers.options("restaurant", given)
  return data.table({
    columns = {
      "Alternate", "Bar", "Friday", "Hungry", "Patrons", "Price", "Raining", "Reservation", "Type", "WaitEstimate",
      "WillWait",
    },
    rows = {
      { "Yes", "No", "No", "Yes", "Some", "$$$", "No", "Yes", "French", "0-10", "Yes" },
      { "Yes", "No", "No", "Yes", "Full", "$", "No", "No", "Thai", "30-60", "No" },
      { "No", "Yes", "No", "No", "Some", "$", "No", "No", "Burger", "0-10", "Yes" },
      { "Yes", "No", "Yes", "Yes", "Full", "$", "No", "No", "Thai", "10-30", "Yes" },
      { "Yes", "No", "Yes", "No", "Full", "$$$", "No", "Yes", "French", ">60", "No" },
      { "No", "Yes", "No", "Yes", "Some", "$$", "Yes", "Yes", "Italian", "0-10", "Yes" },
      { "No", "Yes", "No", "No", "None", "$", "Yes", "No", "Burger", "0-10", "No" },
      { "No", "No", "No", "Yes", "Some", "$$", "Yes", "Yes", "Thai", "0-10", "Yes" },
      { "No", "Yes", "Yes", "No", "Full", "$", "Yes", "No", "Burger", ">60", "No" },
      { "Yes", "Yes", "Yes", "Yes", "Full", "$$$", "No", "Yes", "Italian", "10-30", "No" },
      { "No", "No", "No", "No", "None", "$", "No", "No", "Thai", "0-10", "No" },
      { "Yes", "Yes", "Yes", "Yes", "Full", "$", "No", "No", "Burger", "30-60", "Yes" },
    },
  })
end
