-- The picture of a Prolog proof, with those of propositional logic and its puzzles.
local figures = require("moonlab.plot.figure")
local nodes = require("moonlab.plot.nodes")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")

local FILLS = { fact = palette.tint(palette.GREEN, 0.3), rule = palette.tint(palette.BLUE) }

local prolog = {
  Proof = {
    {
      "proof",
      function(proof, settings)
        local shown, parents, cut = nodes.top_of(proof, settings.nodes)
        local picture = { form = "graph", nodes = {}, edges = {} }
        for place, step in ipairs(shown) do
          picture.nodes[place] = { lines = { figures.label(step.goal, 44) }, fill = FILLS[step.by], dashed = cut[step] }
          nodes.annotate(picture.nodes[place], step.by .. (step.line and ", line " .. step.line or ""))
          if parents[step] then
            table.insert(picture.edges, { from = parents[step], to = place })
          end
        end
        picture.sideways, picture.note = #shown > 12, next(cut) and nodes.cut_note(#shown) or nil
        return picture
      end,
    },
  },
}

return options.merge(prolog, require("moonlab.logic.views.propositional"), require("moonlab.logic.views.puzzles").VIEWS)
