-- What the page asks on behalf of its editor. A query gives nil when it has no answer.
local fields = require("moonlab.explain.fields")

---@param session moonlab.Session
---@return table<string, fun(query: table): any>
return function(session)
  local M = {}

  function M.complete(query)
    return require("moonlab.prompt.complete")(session, query.word, query.word)
  end

  ---Only a value that exists has help, so that a variable is never taken for an option of the same name.
  function M.help(query)
    local value = fields.follow(query.topic:gsub(":", "."), function(name)
      return session:lookup(name)
    end)
    if type(value) ~= "table" and type(value) ~= "function" then
      return nil
    end
    local page, found = require("moonlab.help").text(value)
    return found and page or nil
  end

  ---Gives the first mistake of syntax, as ":LINE: message".
  function M.check(query)
    local code = query.code:gsub("^#[^\n]*", "")
    local _, reason = load(code, "=", "t")
    if not reason then
      return nil
    end
    local lines = require("moonlab.support.text").lines(code)
    local hint = require("moonlab.explain.syntax").hint(reason, lines, tonumber(reason:match("%d+")))
    return hint and reason .. "\n" .. hint or reason
  end

  function M.steps(query)
    return require("moonlab.web.pictures").steps(query.picture)
  end

  return M
end
