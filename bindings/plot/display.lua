-- Where plot.show draws. A host that has more than a terminal, such as the page in a browser, sets `show`.

---@class moonlab.plot.Display
---@field show? fun(picture: table, thing: any, settings: table) moonlab.plot.formats turns these into files.
local display = {}

return display
