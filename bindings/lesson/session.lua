-- What the command line asked of the running lesson, and how far that has come.

---@class moonlab.lesson.Session
---@field folder? string Where pictures are written; nowhere by default.
---@field asks? boolean Set by a host that can take answers though it is no terminal, such as a notebook.
local session = { name = "lesson", pause = true, format = "svg", steps = 0, pictures = 0 }

return session
