-- The one format of message between processes: plain values, with shared tables and cycles, and no metatables.
-- Reading is safe on any bytes, and takes memory in proportion to their length. native/module.c gives the layout.
local native = require("moonlab.native.message")

local M = {}

---@type integer
M.MOST_VALUES = native.MOST_VALUES

---What becomes of the values that do not cross by content.
---@class moonlab.process.Handles
---@field export fun(value: any): integer?, string? A handle and a description, for a value of this side.
---@field origin fun(value: any): integer? The other side's handle, for a value that came from there.
---@field import fun(handle: integer, description: string): any
---@field own fun(handle: integer): any

---Takes a list with its length in `n`. Gives the bytes, and the tables that they hold.
---@type fun(values: table, handles?: moonlab.process.Handles): string, table[]
M.encode = native.encode

---Gives a list with its length in `n`, and the tables in the order of `encode`. Raises when the bytes are no message.
---@type fun(bytes: string, handles?: moonlab.process.Handles): table, table[]
M.decode = native.decode

return M
