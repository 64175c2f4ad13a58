-- The pictures of propositional logic.
local graphs = require("moonlab.logic.views.graphs")
local grids = require("moonlab.logic.views.grids")
local results = require("moonlab.logic.propositional.results")
local text = require("moonlab.support.text")
local worked = require("moonlab.logic.propositional.worked")

local MOST_POINTS = 2000

---A view whose picture has the result's verdict as its title.
---@param name string
---@param needs string What a result must have to suit it.
---@param draw fun(result: any, most: integer): table|false|nil
---@return table
local function view(name, needs, draw)
  return {
    name,
    needs = needs,
    function(result, settings)
      local picture = draw(result, settings.nodes) or nil
      if picture then
        picture.title = results.verdict(result)
        picture.heading = result.query and ("Is %s entailed?"):format(result.query) or "Is there a model?"
      end
      return picture
    end,
  }
end

---@param result any
---@return table picture
local function flips(result)
  local counts, x, y = {}, {}, {}
  for _, event in ipairs(result.trace) do
    counts[#counts + 1] = event.unsatisfied
  end
  -- The points are counted back from the last flip, so that the line ends where the search did.
  local last, spacing = #counts - 1, math.max(1, #counts // MOST_POINTS)
  for flip = last % spacing, last, spacing do
    x[#x + 1], y[#y + 1] = flip, counts[flip + 1]
  end
  local layers = { { kind = "line", x = x, y = y } }
  return { form = "chart", layers = layers, x_label = "flips", y_label = "false clauses" }
end

local INFERENCE = {
  view("proof", "a proof, by resolution or chaining", function(result, most)
    if not result.proof then
      return nil
    end
    local picture = graphs.derivation(result, result.proof, math.max(1, #result.proof - most + 1), most)
    picture.text = #result.proof <= most and text.table(worked.proof(result)) or nil
    return picture
  end),
  view("search", "a trace of DPLL", function(result, most)
    return result.trace and result.method == "dpll" and graphs.search(result, most)
  end),
  view("rules", "a trace of chaining", function(result, most)
    return result.clauses and result.inferences and graphs.rules(result, most)
  end),
  view("flips", "a trace of WalkSAT", function(result)
    return result.trace and result.trace[1] and result.method == "walksat" and flips(result)
  end),
  view("model", "a model or a counterexample", function(result)
    local model = result.model or result.counterexample
    return model and grids.model(model, result._symbols)
  end),
  view("verdict", "a result without a model", function(result)
    if result.model or result.counterexample then
      return nil
    end
    local box = { lines = { "no answer" }, column = 1 }
    if not result.reason then
      box.lines[1] = result.query and "no counterexample" or "no model"
      box.fill = result.entailed and graphs.TRUE or graphs.FALSE
    end
    local picture = { form = "graph", nodes = { box }, edges = {} }
    if not result.trace then
      picture.note = 'With trace = true, or the method "resolution", it shows why.'
    end
    return picture
  end),
}

return {
  Entailment = INFERENCE,
  Satisfaction = INFERENCE,
  TruthTable = { { "table", grids.truth_table } },
  Clauses = { { "clauses", grids.clauses } },
  Sentence = {
    {
      "tree",
      function(sentence, settings)
        return graphs.syntax(sentence, settings.nodes)
      end,
    },
  },
}
