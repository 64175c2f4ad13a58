-- What the page asks on behalf of its editor. A query gives nil when it has no answer.

---@param session moonlab.Session
---@return table<string, fun(query: table): any>
return function(session)
  local M = {}

  function M.complete(query)
    return require("moonlab.prompt.complete")(session, query.line or query.word, query.word)
  end

  function M.help(query)
    return require("moonlab.prompt.inspect").help(session, query.topic)
  end

  ---Gives the first mistake of syntax, as ":LINE: message".
  function M.check(query)
    local code = query.code:gsub("^#[^\n]*", "")
    local _, reason = load(code, "=", "t")
    if not reason then
      return nil
    end
    local lines = require("moonlab.support.text").lines(code)
    local number = math.tointeger(tonumber(reason:match("%d+"))) or 0
    local hint = require("moonlab.explain.syntax").hint(reason, lines, number)
    return hint and reason .. "\n" .. hint or reason
  end

  function M.steps(query)
    return require("moonlab.web.pictures").steps(query.picture)
  end

  return M
end
