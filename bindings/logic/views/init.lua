-- The picture of a proof.
local figures = require("moonlab.plot.figure")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")

local FILLS = { fact = palette.tint(palette.GREEN, 0.3), rule = palette.tint(palette.BLUE) }

return {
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
