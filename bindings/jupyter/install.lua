-- Telling Jupyter about the kernel, in the folder where it looks for this user's.
local arguments = require("moonlab.support.arguments")
local connections = require("moonlab.jupyter.connection")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local programs = require("moonlab.process.programs")

---@param name string
---@return string? value Nil when it is empty too, as Jupyter reads it.
local function variable(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@return string
local function jupyter_folder()
  local chosen = variable("JUPYTER_DATA_DIR")
  if chosen then
    return chosen
  end
  local home = variable("HOME") or arguments.refuse("there is no home folder. Set JUPYTER_DATA_DIR to Jupyter's.")
  if programs.run({ "uname" }).output:find("^Darwin") then
    return home .. "/Library/Jupyter"
  end
  return (variable("XDG_DATA_HOME") or home .. "/.local/share") .. "/jupyter"
end

---The archive and a conda build find their Graphviz and font by these. Jupyter expands "$" in them.
---@return table<string, string>
local function environment()
  local kept = connections.object()
  for _, name in ipairs({ "PATH", "GVBINDIR", "FONTCONFIG_FILE" }) do
    local value = variable(name)
    kept[name] = value and value:gsub("%$", "$$") .. (name == "PATH" and ":${PATH}" or "")
  end
  return kept
end

---@return string path Of the file that it wrote.
return function()
  connections.check_libraries()
  local folder = jupyter_folder() .. "/kernels/moonlab"
  local description = {
    argv = { programs.moonlab(), "kernel", "{connection_file}" },
    display_name = "moonlab",
    language = "lua",
    interrupt_mode = "message",
    env = environment(),
  }
  files.make_folder(folder)
  files.write(folder .. "/kernel.json", json.encode(description, 2) .. "\n")
  return folder .. "/kernel.json"
end
