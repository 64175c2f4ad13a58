-- A chart is its own picture.
return {
  Chart = { {
    "chart",
    function(chart)
      return chart.picture
    end,
  } },
}
