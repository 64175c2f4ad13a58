---@type moonlab.Manifest
return {
  exposed = "global",
  parts = {
    program = "prolog",
    read = "prolog",
    load = "prolog",
    parse = "propositional",
    evaluate = "propositional",
    truth_table = "propositional",
    cnf = "propositional",
    read_dimacs = "propositional",
    entails = "propositional",
    satisfy = "propositional",
  },
  uses = { "plot", "support" },
}
