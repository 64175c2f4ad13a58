-- What the command line asked of the running lesson, and how far that has come.

---@class moonlab.lesson.Session
---@field folder? string Where pictures are written; nowhere by default.
local session = { name = "lesson", pause = true, format = "svg", steps = 0, pictures = 0 }

return session
