"""Writes pipeline/checks/local/entailment.onnx: nli-deberta-v3-xsmall as a graph without weights.

    pip install onnx && python tools/export_entailment_graph.py

The graph is built here rather than traced from PyTorch, which saves work on short texts: distances
are projected once, only those that occur are scored, and the last layer computes one position.
`python -m bench.verify_cpu` compares its labels with PyTorch's.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper

from pipeline.checks.local.entailment_weights import (
    HEAD_SIZE,
    HEADS,
    LAYERS,
    WEIGHTS,
    WIDTH,
    Layout,
    write_weights,
)
from pipeline.checks.local.files import ENTAILMENT_REPO, ENTAILMENT_REVISION

CONSTANTS = {"heads": [-1, HEADS, HEAD_SIZE], "flat": [-1, WIDTH], "0": [0], "1": [1], "2": [2]}
RUNTIME_OPS = ("DynamicQuantizeMatMul", "Gelu")


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"t{len(self.nodes)}"
        domain = "com.microsoft" if kind in RUNTIME_OPS else ""
        self.nodes.append(helper.make_node(kind, inputs, [output], domain=domain, **attributes))
        return output

    def dense(self, x: str, name: str) -> str:
        parts = (f"{name}.weight", f"{name}.scale", "", f"{name}.bias")
        return self.op("DynamicQuantizeMatMul", x, *parts)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, f"{name}.weight", f"{name}.bias", epsilon=1e-7)

    def heads(self, x: str, name: str) -> str:
        split = self.op("Reshape", self.dense(x, name), "heads")
        return self.op("Transpose", split, perm=[1, 0, 2])

    def by_distance(self, x: str, table: str, index: str) -> str:
        near = self.op("Slice", f"{table}.distances", "nearest", "farthest", "2")
        return self.op("GatherElements", self.op("MatMul", x, near), index, axis=2)

    def layer(self, x: str, number: int) -> str:
        key, value = self.heads(x, f"{number}.key"), self.heads(x, f"{number}.value")
        forward, backward = "forward", "backward"
        if number == LAYERS - 1:
            x = self.op("Slice", x, "0", "1", "0")
            forward = self.op("Slice", forward, "0", "1", "1")
            backward = self.op("Slice", backward, "0", "1", "2")
        query = self.heads(x, f"{number}.query")
        from_keys = self.by_distance(key, f"{number}.query", backward)
        scores = self.op(
            "Sum",
            self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1])),
            self.by_distance(query, f"{number}.key", forward),
            self.op("Transpose", from_keys, perm=[0, 2, 1]),
        )
        seen = self.op("MatMul", self.op("Softmax", scores), value)
        seen = self.op("Reshape", self.op("Transpose", seen, perm=[1, 0, 2]), "flat")
        x = self.norm(self.op("Add", x, self.dense(seen, f"{number}.mix")), f"{number}.mixed")
        wide = self.op("Gelu", self.dense(x, f"{number}.up"))
        return self.norm(self.op("Add", x, self.dense(wide, f"{number}.down")), f"{number}.output")


def stored_elsewhere(layout: Layout) -> list[TensorProto]:
    tensors = []
    for name, (offset, shape, kind) in layout.items():
        dtype = np.dtype(kind)
        tensor = TensorProto(name=name, dims=shape, data_location=TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(dtype)
        place = {"location": WEIGHTS, "offset": offset, "length": np.prod(shape) * dtype.itemsize}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        tensors.append(tensor)
    return tensors


def build(layout: Layout) -> onnx.ModelProto:
    graph = Graph()
    x = graph.norm("words", "input")
    for number in range(LAYERS):
        x = graph.layer(x, number)
    x = graph.op("Gelu", graph.op("Gemm", x, "pooler.weight", "pooler.bias", transB=1))
    x = graph.op("Softmax", graph.op("Gemm", x, "classifier.weight", "classifier.bias", transB=1))
    declare = helper.make_tensor_value_info
    inputs = [
        declare("words", TensorProto.FLOAT, ["length", WIDTH]),
        *(declare(name, TensorProto.INT64, [1]) for name in ("nearest", "farthest")),
        *(
            declare(name, TensorProto.INT64, [HEADS, "length", "length"])
            for name in ("forward", "backward")
        ),
    ]
    constants = [numpy_helper.from_array(np.array(v, np.int64), k) for k, v in CONSTANTS.items()]
    outputs = [declare(x, TensorProto.FLOAT, [1, 3])]
    whole = helper.make_graph(
        graph.nodes, "entailment", inputs, outputs, constants + stored_elsewhere(layout)
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(whole, opset_imports=opsets, ir_version=8)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source = Path(
            hf_hub_download(ENTAILMENT_REPO, "model.safetensors", revision=ENTAILMENT_REVISION)
        )
        model = build(write_weights(source, Path(folder)))
    target = Path(__file__).parents[1] / "pipeline/checks/local/entailment.onnx"
    target.write_bytes(model.SerializeToString())
