-- Finds a thing's picture. For the kind "search.Result", search/views/init.lua has `Result`: a list of views,
-- each { name, function(thing, settings) }. A view gives nil when it does not suit; the first that suits
-- is the default. search/views/steps.lua has the same kind's steps.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local show = require("moonlab.support.show")

local M = {}

---@param file "views"|"views.steps"
---@param kind? string
---@return any
local function entry_for(file, kind)
  local module, name = tostring(kind):match("^(%l+)%.(%a+)$")
  local path = ("moonlab.%s.%s"):format(module, file)
  if (module == "moonlab" or module == "data") and file == "views" then -- that module cannot depend on this one
    path = "moonlab.plot.views.dataset"
  end
  return package.preload[path] and require(path)[name]
end

---@param thing any
---@return boolean
local function is_model(thing)
  return kinds.of(thing) ~= "moonlab.Dataset" and type(thing) == "table" and type(thing.predict) == "function"
end

---@param caller string
---@param thing any
---@param settings table
---@return table picture
function M.picture(caller, thing, settings)
  local views, names = { table.unpack(entry_for("views", kinds.of(thing)) or {}) }, {}
  if is_model(thing) then
    local general = entry_for("views", "model.Model")
    table.move(general, 1, #general, #views + 1, views)
  elseif #views == 0 then
    local advice = "Give a result, a model, a dataset, or a chart such as plot.line{ 1, 4, 9 }."
    errors.raise("%s: there is no picture of %s.\n%s", caller, show.brief(thing), advice)
  end
  for i, view in ipairs(views) do
    local picture = (not settings.view or settings.view == view[1]) and view[2](thing, settings)
    if picture then
      return picture
    end
    names[i] = view[1]
  end
  if settings.view and errors.nearest(settings.view, names, 0) ~= settings.view then
    errors.raise('%s: this has no view "%s". %s', caller, settings.view, errors.suggest(settings.view, names))
  end
  local needs = (is_model(thing) or settings.view == "regions")
    and "Regions need a model of two numbers, and a fit a model of one. A loaded model needs { data = d }."
  errors.raise(
    "%s: this %s cannot be drawn%s. %s",
    caller,
    kinds.of(thing) or "model",
    settings.view and " so" or "",
    needs or ""
  )
  return {}
end

---@class moonlab.plot.Step
---@field sentence string What happened.
---@field picture table
---@field caption? string Of the table.
---@field header? string[]
---@field rows? any[][]

---@param thing any
---@param settings table
---@return integer? count Nil when the thing has no steps.
---@return fun(index: integer): moonlab.plot.Step
function M.steps(thing, settings)
  local steps = entry_for("views.steps", kinds.of(thing))
  if steps and not settings.view then
    return steps(thing, settings)
  end
  return nil, error
end

return M
