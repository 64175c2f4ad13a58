-- Too few hidden units cannot part two noisy rings, and too many learn the noise.
return {
  title = "Hidden units against overfitting",
  grid = { hidden = { 1, 2, 4, 8, 16, 32, 64 } },
  seeds = 10,
  run = function(p)
    local train = data.load("circles", { rows = 60, noise = 0.15, seed = p.seed })
    local held_out = data.load("circles", { rows = 300, noise = 0.15, seed = 1000 + p.seed })
    local net = neural.train(train, {
      layers = { neural.dense(p.hidden, "tanh"), neural.dense(2, "softmax") },
      epochs = 1000,
      batch = #train,
      rate = 0.03,
    })
    return { training_error = 1 - net:score(train), validation_error = 1 - net:score(held_out) }
  end,
}
