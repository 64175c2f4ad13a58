-- Finds a thing's picture. For the kind "search.Result", search/views/init.lua has `Result`: a list of views,
-- each { name, function(thing, settings), needs = "a trace" }. A view gives nil when it does not suit, and then `needs`
-- says why; the first that suits is the default. search/views/steps.lua has the same kind's steps.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

M.MOST_STEPS = 400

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

---@param thing any
---@param views table[]
---@param settings table
---@return string[] names Of the views that can be drawn.
local function suiting(thing, views, settings)
  local names, seen = {}, {}
  for _, view in ipairs(views) do
    if not seen[view[1]] then
      local ok, picture = errors.catch(view[2], thing, options.merge(settings, { view = view[1] }))
      if ok and picture then
        seen[view[1]] = true
        table.insert(names, view[1])
      end
    end
  end
  return names
end

---Says why nothing was drawn, and which views the thing has.
---@param caller string
---@param thing any
---@param views table[]
---@param settings table
local function refuse(caller, thing, views, settings)
  local kind, wanted, names, needs = kinds.of(thing) or "model", settings.view, {}, {}
  for i, view in ipairs(views) do
    names[i] = view[1]
    if not needs[view[1]] and (not wanted or wanted == view[1]) then
      needs[view[1]] = true
      table.insert(needs, ('The view "%s" needs %s.'):format(view[1], view.needs or "more than this one holds"))
    end
  end
  if not wanted then
    errors.raise("%s: this %s cannot be drawn.\n%s", caller, kind, table.concat(needs, "\n"))
  end
  local has, nearest = suiting(thing, views, settings), errors.nearest(wanted, names)
  local why = needs[1] or (nearest and ('Did you mean "%s"?'):format(nearest))
  local others = has[1] and ('It has "%s".'):format(table.concat(has, '", "')) or "It has no other view."
  errors.raise('%s: this %s has no view "%s".%s\n%s', caller, kind, wanted, why and " " .. why or "", others)
end

---@param caller string
---@param thing any
---@param settings table
---@return table picture
function M.picture(caller, thing, settings)
  local views = { table.unpack(entry_for("views", kinds.of(thing)) or {}) }
  if is_model(thing) then
    local general = entry_for("views", "model.Model")
    table.move(general, 1, #general, #views + 1, views)
  elseif #views == 0 then
    local advice = "Give a result, a model, a dataset, or a chart such as plot.line{ 1, 4, 9 }."
    errors.raise("%s: there is no picture of %s.\n%s", caller, show.brief(thing), advice)
  end
  if not settings.view then
    for _, view in ipairs(views) do
      options.left_out(caller, "view", { view[1] })
    end
  end
  for _, view in ipairs(views) do
    local picture = (not settings.view or settings.view == view[1]) and view[2](thing, settings)
    if picture then
      return picture
    end
  end
  refuse(caller, thing, views, settings)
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
  if steps and not (settings.view or settings.step) then
    return steps(thing, settings)
  end
  return nil, error
end

---One step of a run as a picture, with its sentence under it and its table beside it.
---@param caller string
---@param thing any
---@param settings table With `step`.
---@return table picture
function M.step_picture(caller, thing, settings)
  if settings.view then
    errors.raise("%s: a step has a picture of its own, so give step or view, and not both.", caller)
  end
  local others = options.merge(settings)
  others.step = nil
  local count, step_at = M.steps(thing, others)
  if not count then
    local kind = kinds.of(thing)
    local advice = entry_for("views.steps", kind) and " Run it with trace = true." or ""
    return errors.raise("%s: this %s has no steps.%s", caller, kind or type(thing), advice)
  end
  local wanted = settings.step == -1 and count or settings.step
  if wanted < 1 or wanted > count then
    errors.raise("%s: step is %d, and the run has %s.", caller, settings.step, text.count(count, "step"))
  elseif wanted >= M.MOST_STEPS and wanted < count then
    errors.raise("%s: only the first %d steps and the last can be drawn.", caller, M.MOST_STEPS - 1)
  end
  for index = 1, math.min(wanted, M.MOST_STEPS) - 1 do
    step_at(index) -- each step builds on those before it
  end
  local step = step_at(wanted)
  local picture = options.merge(step.picture, { table = require("moonlab.plot.table").of_step(step) })
  picture.title = ("Step %s of %s"):format(text.number(wanted), text.number(count))
  picture.note = step.sentence .. (picture.note and " " .. picture.note or "")
  return picture
end

return M
