std = "lua54"
max_line_length = 120
exclude_files = { "build*/" }

-- Scripts that run in the program see the modules as globals. The library never does.
stds.moonlab = { read_globals = { "moonlab", "help" } }
for path in io.popen("ls bindings/*/manifest.lua"):lines() do
  if dofile(path).exposed == "global" then
    table.insert(stds.moonlab.read_globals, path:match("/(.*)/"))
  end
end
for _, folder in ipairs({ "scripts/lessons", "scripts/experiments", "scripts/assignments", "docs", "src/web/page" }) do
  files[folder] = { std = "+moonlab" }
end
files["tests"] = { std = "+moonlab+busted" }
