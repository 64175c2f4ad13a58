-- A manifest's `parts` let the program load one function of a large module without the rest.
local helper = require("support.helper")

it("a function that is fetched from its part is the module's own", function()
  for _, manifest in ipairs(require("moonlab.manifests")) do
    for name in pairs(manifest.parts or {}) do
      local script = ([[
        local module, name = %s, %q
        local early = module[name]
        io.write(tostring(next(module)), " ")
        for _ in pairs(module) do end
        io.write(tostring(rawget(module, name) == early))]]):format(manifest.name, name)
      assert.equal("nil true", helper.moonlab({ "-e", script }).output, name)
    end
  end
end)
