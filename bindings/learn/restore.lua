-- Models of `learn` from their files.
local base = require("moonlab.learn.model")
local classifiers = require("moonlab.learn.classifiers")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")

---The engine checks the parts at each prediction, so one trial shows any damage. So does one report.
---@param dress fun(encoder: moonlab.Encoder, parts: table): table
---@return fun(fields: table): table
local function restorer(dress)
  return function(fields)
    local encoder = models.restore_encoder(fields.encoder)
    native.predict(encoder, {}, fields.parts)
    local model = dress(encoder, fields.parts)
    return tostring(model) and model
  end
end

return {
  Linear = restorer(require("moonlab.learn.linear").dress),
  Neighbours = restorer(classifiers.dress_neighbours),
  Majority = restorer(classifiers.dress_majority),
  Clusters = restorer(require("moonlab.learn.kmeans").dress),
  Bayes = restorer(function(encoder, parts)
    return base.new(classifiers.Bayes, encoder, parts)
  end),
}
