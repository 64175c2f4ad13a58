-- Three used cars: too few to fix the four weights of a linear fit.
local data = require("moonlab.data")
local makers = require("moonlab.data.makers")

---@param given? table
---@return moonlab.Dataset
return function(given)
  makers.options("cars", given)
  return data.table({
    columns = { "new_price", "km", "wear", "price" },
    rows = {
      { 50000, 120000, "light", 40000 },
      { 30000, 150000, "heavy", 8000 },
      { 20000, 80000, "light", 15000 },
    },
  })
end
