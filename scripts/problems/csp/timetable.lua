-- A timetable: give each class an hour of the week. A teacher, a group of students and a room each hold one class at a
-- time, and the classes of a course fall on different days. Hours are numbered through the week, from 1.
local csp = require("moonlab.csp")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local CALLER = 'csp.load("timetable")'
local COURSES = {
  { name = "AI", classes = 3, teacher = "A", groups = { "year 2" }, room = "hall" },
  { name = "Logic", classes = 2, teacher = "A", groups = { "year 1", "year 2" }, room = "hall", away = { "Mon" } },
  { name = "Lua", classes = 3, teacher = "B", groups = { "year 1" }, room = "lab" },
  { name = "Data", classes = 2, teacher = "B", groups = { "year 2" }, room = "lab" },
  { name = "Maths", classes = 2, teacher = "C", groups = { "year 1" }, room = "hall", away = { "Wed" } },
  { name = "Ethics", classes = 1, teacher = "C", groups = { "year 1", "year 2" }, room = "hall", away = { "Wed" } },
}
local OPTIONS = {
  courses = options.list(options.table(), COURSES),
  days = options.list(options.string(), { "Mon", "Tue", "Wed" }),
  hours = options.integer(1, 24, 3), -- in a day
}
local COURSE = {
  name = options.string(),
  classes = options.integer(1, 1000, 1), -- in a week
  teacher = options.string(),
  groups = options.list(options.string(), {}),
  room = options.string(),
  away = options.list(options.string(), {}), -- the days on which it cannot be held
}

---@param course table
---@param days string[]
---@param hours integer
---@return integer[]
local function open_hours(course, days, hours)
  local is_away, open = {}, {}
  for _, day in ipairs(course.away) do
    is_away[options.argument(CALLER, "a day in away", day, options.choice(days))] = true
  end
  for hour = 1, #days * hours do
    if not is_away[days[(hour - 1) // hours + 1]] then
      table.insert(open, hour)
    end
  end
  return open
end

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local chosen = options.check(CALLER, given, OPTIONS)
  local days, hours = chosen.days, chosen.hours
  local week, course_of, classes_of = { variables = {}, domains = {}, constraints = {} }, {}, {}

  local function is_earlier_day(a, b)
    return (a - 1) // hours < (b - 1) // hours
  end
  local function book(noun, name, class)
    if name then
      classes_of[noun .. name] = classes_of[noun .. name] or {}
      table.insert(classes_of[noun .. name], class)
    end
  end

  for _, listed in ipairs(chosen.courses) do
    local course = options.check(CALLER, listed, COURSE)
    local open = open_hours(course, days, hours)
    options.argument(CALLER, "the name of a course", course.name, COURSE.name)
    for number = 1, course.classes do
      local class = course.name .. " " .. number
      if week.domains[class] then
        errors.raise('%s: two courses are called "%s".', CALLER, course.name)
      elseif number > 1 then
        table.insert(week.constraints, { week.variables[#week.variables], class, test = is_earlier_day })
      end
      table.insert(week.variables, class)
      week.domains[class], course_of[class] = open, course.name
      book("teacher ", course.teacher, class)
      book("room ", course.room, class)
      for _, group in ipairs(course.groups) do
        book("group ", group, class)
      end
    end
  end
  for _, name in ipairs(errors.names(classes_of)) do
    table.insert(week.constraints, csp.different(classes_of[name], { name = name }))
  end

  local function place(class, hour)
    return (hour - 1) // hours + 1, (hour - 1) % hours + 1, course_of[class]
  end
  week.board = { columns = #days, rows = hours, column_names = days, place = place }
  function week.show(times)
    local rows = {}
    for hour = 1, hours do
      rows[hour] = { hour }
    end
    for _, class in ipairs(week.variables) do
      if times[class] then
        local day, hour, name = place(class, times[class])
        rows[hour][day + 1] = rows[hour][day + 1] and rows[hour][day + 1] .. ", " .. name or name
      end
    end
    return text.table({ "hour", table.unpack(days) }, rows)
  end
  return week
end
