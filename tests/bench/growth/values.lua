local function chart(make)
  return function(values, folder)
    plot.save(make(values), folder .. "/chart.svg")
  end
end

return {
  {
    along = "items",
    size = 20000,
    prepare = function(n)
      local items = {}
      for i = 1, n do
        items[i] = { math.random(n), i }
      end
      return items
    end,
    calls = {
      ["moonlab.copy, moonlab.equal"] = function(items) return moonlab.equal(items, moonlab.copy(items)) end,
      ["moonlab.show"] = function(items) return moonlab.show(items, 80) end,
      ["moonlab.set"] = function(items) return moonlab.set(items):list() end,
      ["moonlab.map"] = function(items)
        local map = moonlab.map()
        for i, item in ipairs(items) do
          map:set(item, i)
        end
        return map:list()
      end,
      ["moonlab.queue, moonlab.heap"] = function(items)
        local queue, heap = moonlab.queue(items), moonlab.heap()
        while #queue > 0 do
          heap:push(queue:peek(), queue:pop()[1])
        end
        while #heap > 0 do
          heap:pop()
        end
      end,
    },
  },
  {
    along = "values",
    size = 2000,
    prepare = function(n)
      local values = {}
      for i = 1, n do
        values[i] = math.random()
      end
      return values
    end,
    calls = {
      ["plot.line"] = chart(plot.line),
      ["plot.scatter"] = chart(plot.scatter),
      ["plot.histogram"] = chart(plot.histogram),
      ["plot.bar"] = chart(function(values) return plot.bar({ table.unpack(values, 1, #values // 100) }) end),
      ["plot.heatmap"] = chart(function(values) return plot.heatmap({ values, values }) end),
      ["plot.images"] = chart(function(values) return plot.images({ { values, values } }) end),
      ["plot.overlay, plot.panels"] = chart(function(values)
        return plot.panels({ plot.overlay({ plot.line(values), plot.scatter(values) }), plot.line(values) })
      end),
    },
  },
  {
    along = "words",
    size = 200,
    prepare = function(n) return ("my sister says that I am "):rep(n // 6) end,
    calls = { ["conversation:reply"] = function(sentence) return moonlab.eliza.new():reply(sentence) end },
  },
}
