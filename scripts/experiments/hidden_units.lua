-- Too few hidden units cannot follow a wave, and too many follow its noise too.
-- An error here is the share of the variance that the net does not explain.
return {
  title = "Hidden units against overfitting",
  grid = { hidden = { 1, 2, 4, 8, 16 } },
  seeds = 20,
  run = function(p)
    local train = data.load("wave", { rows = 25, noise = 0.3, seed = p.seed })
    local held_out = data.load("wave", { rows = 300, noise = 0.3, seed = 1000 + p.seed })
    local layers = { neural.dense(p.hidden, "tanh"), neural.dense(1) }
    local net = neural.train(train, { layers = layers, epochs = 5000, batch = #train, rate = 0.02 })
    return { training_error = 1 - net:score(train), validation_error = 1 - net:score(held_out) }
  end,
}
