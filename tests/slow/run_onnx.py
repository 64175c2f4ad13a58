"""Checks an ONNX file, runs it on the inputs in a JSON file, and prints its outputs and its classes as JSON.

Usage: python run_onnx.py NET.onnx INPUTS.json
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(uint8)": np.uint8, "tensor(string)": object}

onnx.checker.check_model(sys.argv[1], full_check=True)
session = onnxruntime.InferenceSession(sys.argv[1])
given = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
inputs = {}
for wanted in session.get_inputs():
    array = np.array(given[wanted.name], dtype=TYPES[wanted.type])
    inputs[wanted.name] = array if array.ndim == len(wanted.shape) else array.reshape(-1, *wanted.shape[1:])
answers = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
for output, values in zip(session.get_outputs(), session.run(None, inputs)):
    answers[output.name] = values.tolist()
print(json.dumps(answers))
