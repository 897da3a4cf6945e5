"""A trained model as one ONNX graph, from an image's pixels to its boxes.

A graph can't call NumPy, so the steps after the networks are restated here in operations that
trace. They take their constants from the learner, and `tests/ship` holds both to the same boxes.
"""
