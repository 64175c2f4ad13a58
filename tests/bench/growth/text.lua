-- Every text has words of its own, so the vocabulary grows with the rows.
local function messages(count)
  return data.generate(function(random, number)
    return { ("note %d about w%d and w%d"):format(number, random(count), random(count)), number % 2 }
  end, { rows = count, columns = { "text", "kind" }, seed = 1 })
end

return {
  {
    along = "texts",
    size = 5000,
    prepare = messages,
    calls = {
      ["learn.words"] = function(d) return tostring(learn.words(d, { ngrams = 2, tfidf = true })) end,
      ["learn.multinomial of texts"] = function(d)
        local model = learn.multinomial(d)
        return tostring(model), model:score(d), learn.roc(model, d)
      end,
      ["learn.text_logistic"] = function(d)
        local model = learn.text_logistic(d, { tfidf = true, iterations = 10 })
        return tostring(model), model:score(d)
      end,
      ["learn.ngram"] = function(d)
        local text = table.concat(d:column("text"), "\n")
        local model = learn.ngram(text)
        return model:bits(text), model:sample({ length = #d }), learn.ngram(text, { unit = "word" }):bits(text)
      end,
    },
  },
}
