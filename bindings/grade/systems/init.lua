-- The course systems whose exports the grader reads. Each has the functions of moodle.lua.

---Whose a file of an export is.
---@class moonlab.grade.Owner
---@field handle string The name that the system gives the student.
---@field id? string
---@field path string The file's own name.
---@field late? boolean
---@field attachment? integer
---@field feedback_path? string

local canvas = require("moonlab.grade.systems.canvas")
local moodle = require("moonlab.grade.systems.moodle")

---@type table[]
return { moodle, canvas }
