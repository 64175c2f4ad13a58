-- Evolves the weights of a net that steers a boat to a buoy.
local brain = neural.net({ inputs = 3, layers = { neural.dense(4, "tanh"), neural.dense(2, "tanh") }, seed = 1 })

return {
  genome = ga.reals(brain.size, -2, 2),
  minimize = true,
  fitness = function(genes)
    brain:set_weights(genes)
    local boat = { x = 5, y = -3, heading = 0 }
    for _ = 1, 10 do
      local rudder, throttle = table.unpack(brain:forward({ boat.x / 5, boat.y / 5, boat.heading }))
      boat.heading = boat.heading + rudder
      boat.x = boat.x + throttle * math.cos(boat.heading)
      boat.y = boat.y + throttle * math.sin(boat.heading)
    end
    return math.sqrt(boat.x ^ 2 + boat.y ^ 2)
  end,
}
