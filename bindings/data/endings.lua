-- The endings of files that name a format. Nothing is written under one of them in another format.
local M = {}

local FORMATS = {
  table = "csv tsv arff xls xlsx xlsm ods parquet feather arrow orc db sqlite sav dta sas7bdat",
  model = "onnx pt pth ckpt safetensors gguf keras pb tflite mlmodel pmml joblib",
  values = "json jsonl xml yaml yml toml npy npz h5 hdf5 nc pkl pickle rds rda rdata mat lua py",
  packed = "gz tgz bz2 xz zst zip tar 7z rar",
  document = "md doc docx odt",
  picture = "svg png jpg jpeg gif pdf html htm dot gv tex",
}

---@param ending string In lower case, without its dot.
---@return "table"|"model"|"values"|"packed"|"document"|"picture"|nil family Nil when it names no format.
function M.family_of(ending)
  for family, endings in next, FORMATS do
    if (" " .. endings .. " "):find(" " .. ending .. " ", 1, true) then
      return family
    end
  end
  return nil
end

return M
