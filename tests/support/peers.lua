-- Runs a case of a script in tests/bench/peers, in an environment from conda-forge that is made at its first use.
local json = require("moonlab.native.json")
local programs = require("moonlab.process.programs")

-- Each peer gets the BLAS that it is fastest on. pygmo has no build for Python 3.12.
local PACKAGES = {
  mkl = "python=3.12 numpy pandas pyarrow scikit-learn pytorch-cpu lightgbm rustworkx",
  openblas = "python=3.13 numpy scikit-learn pygmo deap libblas=*=*openblas",
  reinforcement = "python=3.12 stable-baselines3 pytorch-cpu",
  probability = "python=3.12 numpy pyagrum hmmlearn networkx opt_einsum pytorch-cpu pyro-ppl statsmodels tqdm",
  -- It is pure Python, but is packaged for 3.8 alone, so it lies apart.
  pgmpy = "--no-deps pgmpy=1.0.0",
}

local ENVIRONMENT_OF = {
  ["bayesnet.py"] = "probability",
  ["hmm.py"] = "probability",
  ["evolution.py"] = "openblas",
  ["learners.py"] = "openblas",
  ["reinforcement.py"] = "reinforcement",
}

local function output_of(words)
  local run = programs.run(words)
  assert(run.code == 0, run.errors)
  return run.output:match("[^\n]+")
end

local function folder_of(environment)
  local script = 'source scripts/tools/packages.sh && set -f && conda_environment "peers-$0" $1'
  return output_of({ "bash", "-c", script, environment, PACKAGES[environment] })
end

local timed = {}

-- Gives the peer's `peer`, `seconds` and `quality`. Rows that name the same case share one run.
return function(peer)
  local script, case = peer[1], peer[2]
  local threads, repeats = tostring(peer.threads or 1), tostring(peer.repeats or 3)
  local key = table.concat({ script, case, threads, repeats }, " ")
  if not timed[key] then
    local borrowed = script == "bayesnet.py" and folder_of("pgmpy") .. "/lib/python3.8/site-packages" or ""
    timed[key] = json.decode(output_of({
      -- Settings of the user's that would slow a peer are put aside.
      "env", "-u", "OPENBLAS_CORETYPE", "-u", "OPENBLAS_L2_SIZE", "-u", "PYTHONDONTWRITEBYTECODE",
      "PYTHONPATH=" .. borrowed,
      "PYTHONPYCACHEPREFIX=" .. require("moonlab.support.files").user_folder("cache") .. "/peers-bytecode",
      folder_of(ENVIRONMENT_OF[script] or "mkl") .. "/bin/python", "tests/bench/peers/" .. script, case,
      "--threads", threads, "--repeats", repeats,
    }))
  end
  return timed[key]
end
