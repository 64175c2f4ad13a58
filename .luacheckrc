std = "lua54"
max_line_length = 120
exclude_files = { "build*/" }

-- Scripts that run in the program see the modules as globals. The library never does.
stds.moonlab = {
  read_globals = { "moonlab", "search", "minimax", "neural", "tree", "ga", "data", "learn", "rl", "logic", "plot", "help" },
}
for _, folder in ipairs({ "scripts/lessons", "scripts/experiments", "scripts/assignments", "docs" }) do
  files[folder] = { std = "+moonlab" }
end
files["tests"] = { std = "+moonlab+busted" }
