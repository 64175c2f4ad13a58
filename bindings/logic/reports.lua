-- Proofs and results, and how they print.
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local MOST_PROOF_LINES, MOST_INDENTS, MOST_ANSWERS = 2000, 40, 20

---@param node moonlab.logic.Proof
---@return string
local function describe(node)
  if node.by == "query" then
    return node.goal
  end
  local reason = node.by == "negation" and "it has no proof" or node.by
  return ("%s   [%s%s]"):format(node.goal, reason, node.line and ", line " .. node.line or "")
end

---@param root moonlab.logic.Proof
---@return string
local function draw(root)
  local lines, waiting = {}, { { node = root, branch = "", below = "", depth = 0 } }
  while #waiting > 0 and #lines < MOST_PROOF_LINES do
    local item = table.remove(waiting)
    local children = item.node.children
    lines[#lines + 1] = item.branch .. describe(item.node)
    if item.depth == MOST_INDENTS and #children > 0 then
      lines[#lines + 1] = item.below .. "└─ …"
    else
      for i = #children, 1, -1 do
        waiting[#waiting + 1] = {
          node = children[i],
          branch = item.below .. (i == #children and "└─ " or "├─ "),
          below = item.below .. (i == #children and "   " or "│  "),
          depth = item.depth + 1,
        }
      end
    end
  end
  if #waiting > 0 then
    table.insert(lines, "…")
  end
  return table.concat(lines, "\n")
end

---A goal that was proved, and the goals that prove it.
---@class moonlab.logic.Proof
---@field goal string With the answer's values filled in.
---@field by "rule"|"fact"|"built-in"|"negation"|"query" "query" joins the goals of a query that has several.
---@field line? integer Of the clause that was used.
---@field children moonlab.logic.Proof[] From left to right.
---@field answer? moonlab.logic.Answer At the root.
local Proof = kinds.define("logic.Proof", draw)

---@class moonlab.logic.Event
---@field kind "call"|"match"|"exit"|"redo"|"fail"|"cut" What happened to the goal.
---@field goal string As it stood at that moment.
---@field depth integer 1 for the query's own goals.
---@field line? integer With "match": of the clause whose head fits.

local LIMITS = {
  answers = "the limit on answers",
  seconds = "the time limit",
  inferences = "max_inferences",
  memory = "the limit on memory. Look for a recursion with no end, or raise `megabytes`.",
}

---@param result moonlab.logic.Result
---@return string
local function report(result)
  local count = #result.answers
  local stopped = result.reason and ", stopped by " .. LIMITS[result.reason] or ""
  local lines = {
    ("%s: %s in %s%s"):format(
      result.goal,
      count == 0 and "no answer" or text.count(count, "answer"),
      text.count(result.inferences, "inference"),
      stopped
    ),
  }
  for i = 1, math.min(count, MOST_ANSWERS) do
    lines[i + 1] = "  " .. text.cut(tostring(result.answers[i]), 1000)
  end
  if count > MOST_ANSWERS then
    table.insert(lines, ("  and %s more"):format(text.number(count - MOST_ANSWERS)))
  end
  return table.concat(lines, "\n")
end

---All that a query found.
---@class moonlab.logic.Result: moonlab.Outcome
---@field goal string The query.
---@field status "solved"|"unsolvable"|"limit" "solved" when the search ended and found answers.
---@field reason? "answers"|"seconds"|"inferences"|"memory" Which limit stopped it.
---@field answers moonlab.logic.Answer[] In the order in which they were found.
---@field inferences integer Calls of predicates.
---@field proofs? moonlab.logic.Proof[] With `proofs = true`: one for each answer.
---@field trace? moonlab.logic.Event[] With `trace = true`.
local Result = kinds.define("logic.Result", report)

---The trace as a table: a line for each step, indented by its depth.
---@return string
function Result:table()
  if not self.trace then
    require("moonlab.support.errors").raise("result:table: there is no trace. Solve with { trace = true }.")
  end
  local rows = {}
  for i, event in ipairs(self.trace) do
    local indent = ("  "):rep(math.min(event.depth - 1, MOST_INDENTS))
    rows[i] = { i, event.depth, event.kind, indent .. event.goal, event.line }
  end
  return text.table({ "step", "depth", "port", "goal", "line" }, rows)
end

return { Proof = Proof, Result = Result }
