-- The textbook's first three steps towards clauses, for showing. The engine takes them all at once.
local M = {}

local DUAL = { ["&"] = "|", ["|"] = "&" }

---@param part moonlab.logic.Tree
---@return moonlab.logic.Tree
local function negation(part)
  return { connective = "~", part }
end

---A compound in which & within &, and | within |, have lost their brackets.
---@param connective string
---@param parts moonlab.logic.Tree[]
---@return moonlab.logic.Tree
local function joined(connective, parts)
  local node = { connective = connective }
  for _, part in ipairs(parts) do
    if DUAL[connective] and type(part) == "table" and part.connective == connective then
      table.move(part, 1, #part, #node + 1, node)
    else
      table.insert(node, part)
    end
  end
  return node
end

---A step that rewrites the compounds of one connective.
---@param connective string
---@param rewrite fun(left: moonlab.logic.Tree, right: moonlab.logic.Tree): moonlab.logic.Tree
---@return fun(tree: moonlab.logic.Tree): moonlab.logic.Tree
local function replacing(connective, rewrite)
  local function step(tree)
    if type(tree) ~= "table" then
      return tree
    end
    local parts = {}
    for i, part in ipairs(tree) do
      parts[i] = step(part)
    end
    return tree.connective == connective and rewrite(parts[1], parts[2]) or joined(tree.connective, parts)
  end
  return step
end

---@param tree moonlab.logic.Tree It has no arrows.
---@param negated? boolean
---@return moonlab.logic.Tree
local function move_negations(tree, negated)
  if type(tree) == "boolean" then
    return tree ~= (negated or false)
  elseif type(tree) ~= "table" then
    return negated and negation(tree) or tree
  elseif tree.connective == "~" then
    return move_negations(tree[1], not negated)
  end
  local parts = {}
  for i, part in ipairs(tree) do
    parts[i] = move_negations(part, negated)
  end
  return joined(negated and DUAL[tree.connective] or tree.connective, parts)
end

---@type { rule: string, apply: fun(tree: moonlab.logic.Tree): moonlab.logic.Tree }[]
M.STEPS = {
  {
    rule = "replace <=>",
    apply = replacing("<=>", function(left, right)
      return joined("&", { joined("=>", { left, right }), joined("=>", { right, left }) })
    end),
  },
  {
    rule = "replace =>",
    apply = replacing("=>", function(left, right)
      return joined("|", { negation(left), right })
    end),
  },
  { rule = "move ~ inwards", apply = move_negations },
}

---How many symbols it has once each <=> has doubled its parts.
---@param tree moonlab.logic.Tree
---@return number
function M.expanded_size(tree)
  if type(tree) ~= "table" then
    return 1.0
  end
  local size = 0
  for _, part in ipairs(tree) do
    size = size + M.expanded_size(part)
  end
  return tree.connective == "<=>" and 2 * size or size
end

return M
