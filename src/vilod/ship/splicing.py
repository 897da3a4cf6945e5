"""Putting the frozen networks' ONNX graphs where a traced graph calls them."""

from collections.abc import Callable, Sequence

import onnx
from onnx import GraphProto, ModelProto, NodeProto, helper, parser

DOMAIN = "vilod"
OWN = "Own"
"""The call of the user's own detector."""

_EACH_TILE = """
body (int64 i, bool go, float[N, C] before) => (bool more, float[M, C] after) {{
    two = Constant <value = int64[2] {{2, 2}}> ()
    flat = Constant <value = int64[2] {{-1, {channels}}}> ()
    tile = Gather (tiles, i)
    starts, ends = Split (tile, two)
    piece = Slice (view, starts, ends)
    listed = Reshape (cells, flat)
    after = Concat <axis = 0> (before, listed)
    more = Identity (go)
}}
"""


def splice(model: ModelProto, network_of: Callable[[str], ModelProto]) -> None:
    """A network that is called twice has its weights once."""
    graph, nodes = model.graph, []
    networks: dict[str, GraphProto] = {}
    opsets = {entry.domain: entry.version for entry in model.opset_import}
    for number, node in enumerate(graph.node):
        if node.domain != DOMAIN:
            nodes.append(node)
            continue
        name, prefix = node.op_type, f"call{number}/"
        if name not in networks:
            loaded = network_of(name)
            networks[name] = _prefixed(loaded.graph, f"{name}/")
            graph.initializer.extend(networks[name].initializer)
            used = {each.domain for each in loaded.graph.node}
            opsets = {e.domain: e.version for e in loaded.opset_import if e.domain in used} | opsets
        if name == OWN:
            nodes += _called_once(networks[name], node)
        elif len(node.input) == 1:
            nodes += _called(networks[name], prefix, node.input[0], node.output)
        else:
            nodes += _for_each_tile(networks[name], prefix, node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.ClearField("opset_import")
    model.opset_import.extend(helper.make_opsetid(*e) for e in opsets.items() if e[0] != DOMAIN)


def _prefixed(graph: GraphProto, prefix: str) -> GraphProto:
    """In place. `onnx.compose` would miss the weights that a loop's body reads from outside."""
    for named in (*graph.input, *graph.output, *graph.initializer, *graph.value_info, *graph.node):
        named.name = named.name and prefix + named.name
    for node in graph.node:
        for values in (node.input, node.output):
            values[:] = [name and prefix + name for name in values]
        for attribute in node.attribute:
            if attribute.HasField("g"):
                _prefixed(attribute.g, prefix)
    return graph


def _called(
    network: GraphProto, prefix: str, pixels: str, outputs: Sequence[str]
) -> list[NodeProto]:
    names = {weight.name: weight.name for weight in network.initializer}
    names |= {"": "", network.input[0].name: pixels}
    names |= dict(zip((output.name for output in network.output), outputs, strict=True))
    return _renamed(network.node, prefix, names)


def _called_once(network: GraphProto, call: NodeProto) -> list[NodeProto]:
    """Its values keep their names, which the loops within it refer to."""
    pairs = zip(network.output, call.output, strict=False)
    given = helper.make_node("Identity", call.input, [network.input[0].name])
    return [given, *network.node, *(helper.make_node("Identity", [a.name], [b]) for a, b in pairs)]


def _for_each_tile(network: GraphProto, prefix: str, call: NodeProto) -> list[NodeProto]:
    (view, tiles), channels = call.input, call.attribute[0].i
    body = parser.parse_graph(_EACH_TILE.format(channels=channels))
    steps = _renamed(body.node, prefix, {"view": view, "tiles": tiles})
    steps[5:5] = _called(network, prefix, f"{prefix}piece", [f"{prefix}cells"])
    body.ClearField("node")
    body.node.extend(steps)
    for value in (*body.input, *body.output):
        value.name = prefix + value.name
    count, size, empty = (prefix + name for name in ("count", "size", "empty"))
    nothing = helper.make_tensor(empty, onnx.TensorProto.FLOAT, [0, channels], [])
    return [
        helper.make_node("Shape", [tiles], [size], end=1),
        helper.make_node("Squeeze", [size], [count]),
        helper.make_node("Constant", [], [empty], value=nothing),
        helper.make_node("Loop", [count, "", empty], call.output, body=body),
    ]


def _renamed(nodes: Sequence[NodeProto], prefix: str, names: dict[str, str]) -> list[NodeProto]:
    copies = [NodeProto.FromString(node.SerializeToString()) for node in nodes]
    for node in copies:
        node.name = node.name and prefix + node.name
        for values in (node.input, node.output):
            values[:] = [names.get(name, prefix + name) for name in values]
    return copies
