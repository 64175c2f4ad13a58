-- What the benchmark's rows share.
local M = {}

-- Ends the row, which is then shown as skipped.
function M.skip(reason)
  error({ skipped = reason })
end

function M.reference(path)
  return (os.getenv("MOONLAB_REFERENCE_DATA") or M.skip("MOONLAB_REFERENCE_DATA is not set")) .. "/" .. path
end

-- The images and the labels of "train" or "t10k", from Debian's dataset-fashion-mnist.
function M.fashion(split)
  local stem = "/usr/share/datasets/fashion-mnist/" .. split
  return stem .. "-images-idx3-ubyte.gz", stem .. "-labels-idx1-ubyte.gz"
end

-- The browser's build as a command for Node.js.
function M.browser_command()
  local path = "build/web/cli.js"
  return require("moonlab.support.files").kind(path) and path or M.skip("scripts/web --build makes the browser's build")
end

function M.best_seconds(repeats, job)
  local best = math.huge
  for _ = 1, repeats do
    local started = moonlab.clock()
    job()
    best = math.min(best, moonlab.clock() - started)
  end
  return best
end

return M
