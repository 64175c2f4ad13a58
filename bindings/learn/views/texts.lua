-- Pictures of vocabularies, of what words say for a class, and of n-gram models.
local charts = require("moonlab.plot.charts")
local words = require("moonlab.learn.text.words")

local M = {}

local MOST_BARS, MOST_CLASSES, MOST_SYMBOLS = 20, 10, 20

---@param symbol string
---@return string
local function visible(symbol)
  return (symbol:gsub("^%s", { [" "] = "_", ["\n"] = "\\n", ["\t"] = "\\t" }):gsub(" $", "_"))
end

---@param names string[]
---@param counts integer[]
---@param y_label string
---@return table picture
local function commonest(names, counts, y_label)
  local bars = { y = {}, labels = {} }
  for i, place in ipairs(words.first_by(counts, MOST_BARS)) do
    bars.labels[i], bars.y[i] = visible(names[place]), counts[place]
  end
  local picture = charts.bar(bars)
  picture.y_label, picture.title = y_label, ("The commonest %d of %d"):format(#bars.y, #names)
  return picture
end

---Zipf's law makes this a straight line.
---@param counts integer[]
---@param y_label string
---@return table picture
local function by_rank(counts, y_label)
  local sorted, line = table.move(counts, 1, #counts, 1, {}), { kind = "line", x = {}, y = {}, marks = false }
  table.sort(sorted)
  for rank = 1, #sorted do
    line.x[rank], line.y[rank] = rank, sorted[#sorted + 1 - rank]
  end
  return { form = "chart", layers = { line }, log_x = true, log_y = true, x_label = "rank", y_label = y_label }
end

M.Words = {
  {
    "commonest",
    function(vocabulary)
      return commonest(vocabulary.words, vocabulary.texts, "texts that have it")
    end,
  },
  {
    "ranks",
    function(vocabulary)
      return by_rank(vocabulary.texts, "texts that have it")
    end,
  },
}

---Bars side by side along one axis, with a colour for each group.
---@param groups { name: string, labels: string[], y: number[] }[]
---@return table picture
local function grouped_bars(groups)
  local layers, names = {}, {}
  for i, group in ipairs(groups) do
    layers[i] = { kind = "bars", name = group.name, x = {}, y = group.y, breadth = 0.8 }
    for place, label in ipairs(group.labels) do
      table.insert(names, visible(label))
      layers[i].x[place] = #names
    end
  end
  return { form = "chart", layers = layers, names = names }
end

M.Multinomial = {
  {
    "words",
    function(model)
      local groups, count = {}, math.min(#model.classes, MOST_CLASSES)
      for place = 1, count do
        groups[place] = { name = tostring(model.classes[place]), labels = {}, y = {} }
        for i, each in ipairs(model:telling(model.classes[place], MOST_BARS // count)) do
          groups[place].labels[i], groups[place].y[i] = each.word, math.log(each.ratio, 2)
        end
      end
      local picture = grouped_bars(groups)
      picture.title, picture.y_label = "The most telling words", "bits for its class"
      picture.note = charts.first_of(count, #model.classes, "colour")
      return picture.names[1] and picture or nil
    end,
  },
}

M.TextLogistic = M.Multinomial

M.Evidence = {
  {
    "words",
    function(evidence)
      local groups = {}
      for place, class in ipairs(evidence.classes) do
        groups[place] = { name = "for " .. tostring(class), labels = {}, y = {} }
      end
      local prior = { word = "(prior)", bits = math.log(evidence.priors[1] / evidence.priors[2], 2) }
      for _, each in ipairs(table.move(evidence, 1, math.min(#evidence, MOST_BARS), 2, { prior })) do
        local group = groups[each.bits >= 0 and 1 or 2]
        table.insert(group.labels, each.word)
        table.insert(group.y, each.bits)
      end
      local picture = grouped_bars(groups)
      picture.y_label = "bits for " .. tostring(evidence.classes[1])
      return picture
    end,
  },
}

M.Ngram = {
  {
    "following",
    function(model)
      local places, names, rows = words.first_by(model.uses, MOST_SYMBOLS), {}, {}
      for i, place in ipairs(places) do
        local probabilities = model:probabilities(model.symbols[place])
        names[i], rows[i] = visible(model.symbols[place]), {}
        for j, other in ipairs(places) do
          rows[i][j] = probabilities[model.symbols[other]]
        end
      end
      local picture = charts.heatmap(rows)
      local shading = picture.shading --[[@as moonlab.plot.Shading]]
      function picture.cell(column, row)
        return shading.colour(rows[row][column])
      end
      picture.row_names, picture.column_names, picture.y_label, picture.x_label = names, names, "after", "comes"
      picture.title = "What follows the commonest symbols"
      return picture
    end,
  },
  {
    "commonest",
    function(model)
      return commonest(model.symbols, model.uses, "uses")
    end,
  },
  {
    "ranks",
    function(model)
      return by_rank(model.uses, "uses")
    end,
  },
}

return M
