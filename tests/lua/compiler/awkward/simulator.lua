-- Tunes a controller for a cart and pole. One simulator object is made outside, and reset for every trial.
local Cart = {}
Cart.__index = Cart

function Cart.new()
  local self = setmetatable({ trials = 0, trail = {} }, Cart)
  self:reset()
  return self
end

function Cart:reset()
  self.x, self.speed, self.angle, self.spin = 0, 0, 0.05, 0
  self.trials = self.trials + 1
  self.trail = {}
end

function Cart:step(force)
  local sin, cos = math.sin(self.angle), math.cos(self.angle)
  local push = (force + 0.05 * self.spin ^ 2 * sin) / 1.1
  local turn = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - 0.1 * cos ^ 2 / 1.1))
  self.x, self.speed = self.x + 0.02 * self.speed, self.speed + 0.02 * (push - 0.05 * turn * cos / 1.1)
  self.angle, self.spin = self.angle + 0.02 * self.spin, self.spin + 0.02 * turn
  table.insert(self.trail, self.x)
end

function Cart:fallen() return math.abs(self.x) > 2.4 or math.abs(self.angle) > 0.21 end

local cart = Cart.new()

return {
  genome = ga.reals(4, -1, 1),
  fitness = function(w)
    cart:reset()
    while #cart.trail < 40 and not cart:fallen() do
      cart:step(w[1] * cart.x + w[2] * cart.speed + w[3] * cart.angle + w[4] * cart.spin > 0 and 10 or -10)
    end
    return #cart.trail - math.abs(cart.x)
  end,
}
