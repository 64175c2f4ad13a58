-- Prints the lessons as JSON, in the parts of a course.
local course = require("moonlab.lesson.course")

local parts = {}
for _, part in ipairs(course.PARTS) do
  local lessons = {}
  for _, name in ipairs(part) do
    table.insert(lessons, { name = name, summary = course.summary(name), source = course.source(name) })
  end
  table.insert(parts, { title = part.title, lessons = lessons })
end
print(require("moonlab.native.json").encode(parts))
