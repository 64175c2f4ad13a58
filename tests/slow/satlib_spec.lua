-- SATLIB's files that take seconds each.
local helper = require("support.helper")
local random = require("support.sentences")

for _, method in ipairs(random.methods("cdcl", "dpll")) do
  it("the unsatisfiable files of 250 symbols are refuted by " .. method, function()
    for number = 1, 3 do
      local clauses = logic.read_dimacs(helper.reference(("sat/uuf250-0%d.cnf"):format(number), pending))
      assert.equal("unsatisfiable", logic.satisfy(clauses, { method = method }).status)
    end
  end)
end
