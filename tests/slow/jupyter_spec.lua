local building = require("support.building")
local course = require("moonlab.lesson.course")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

describe("under Jupyter", function()
  local folder = helper.folder()
  local environment = { "JUPYTER_DATA_DIR=" .. folder .. "/jupyter" }
  local programs = building.bash("conda_environment jupyter jupyter_kernel_test nbconvert"):match("[^\n]+") .. "/bin/"
  assert.equal(0, helper.moonlab({ "kernel", "--install" }, { environment = environment }).code)

  it("the kernel passes jupyter_kernel_test, and serves a notebook", function()
    building.run({ programs .. "python", "tests/jupyter/kernel_test.py" }, { environment = environment })
  end)

  it("every lesson's notebook runs under nbconvert", function()
    local words = { programs .. "jupyter", "nbconvert", "--execute", "--inplace" }
    for _, name in ipairs(course.names()) do
      assert.equal(0, helper.moonlab({ "lesson", name, "--notebook", folder }).code)
      table.insert(words, name .. ".ipynb")
    end
    building.run(words, { environment = environment, folder = folder })
    local shown = {}
    for _, cell in ipairs(json.decode(files.read(folder .. "/heuristics.ipynb")).cells) do
      for _, output in ipairs(cell.outputs or {}) do
        for mime in pairs(output.data or {}) do
          shown[mime] = true
        end
      end
    end
    assert.same({ ["image/svg+xml"] = true, ["text/html"] = true, ["text/plain"] = true }, shown)
  end)
end)
