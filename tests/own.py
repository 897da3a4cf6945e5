"""A detector of the user's own that costs nothing to run."""

import json

import onnx

GRAPH = """
<ir_version: 9, opset_import: ["": 20]>
fixed (uint8[H, W, 3] image) => (float[N, 4] boxes, float[N] scores, int64[N] classes) {
    shares = Constant <value = float[3, 4] {
        0.1, 0.125, 0.5, 0.5, 0.6, 0.5, 0.9, 0.9, 0, 0.6, 0.3, 1
    }> ()
    order = Constant <value = int64[4] {1, 0, 1, 0}> ()
    shape = Shape (image)
    sides = Gather (shape, order)
    scale = Cast <to = 1> (sides)
    always = Constant <value = bool {1}> ()
    boxes = If (always) <
        then_branch = yes () => (float[N, 4] scaled) { scaled = Mul (shares, scale) },
        else_branch = no () => (float[N, 4] plain) { plain = Identity (shares) }
    >
    sure = Constant <value = float[3] {0.9, 0.8, 0.1}> ()
    brightest = ReduceMax <keepdims = 0> (image)
    lit = Cast <to = 9> (brightest)
    factor = Cast <to = 1> (lit)
    scores = Mul (sure, factor)
    classes = Constant <value = int64[3] {0, 1, 0}> ()
}
"""


def write_export(folder, names=("Cats", "bird"), thresholds=(0.5, 0.6)):
    """In an image of 100 × 80 that is not black, it sees the first class at 10, 10, 50, 40.

    Its graph has a branch that reads values from outside, as a real export's loops do.
    """
    model = onnx.parser.parse_model(GRAPH)
    about = {"classes": list(names), "thresholds": list(thresholds)}
    onnx.helper.set_model_props(model, {key: json.dumps(value) for key, value in about.items()})
    folder.mkdir(exist_ok=True)
    onnx.save(model, folder / "model.onnx")
    return str(folder)
