"""Checks what a graph's scripts recorded, so that no figure can come from skipped work."""


def check_trace(trace, edges, nodes):
    """Every node was created once, after those that it needs, and deleted once, before them."""
    lines = trace.splitlines()
    place = {tuple(line.split()): number for number, line in enumerate(lines)}
    assert len(place) == len(lines), "a script ran twice"
    for wanted in ("create", "delete"):
        ran = sum(operation == wanted for operation, _ in place)
        assert ran == nodes, f"{wanted} ran for {ran} nodes of {nodes}"
    for node, needed in map(str.split, edges.splitlines()):
        steps = [("create", needed), ("create", node), ("delete", node), ("delete", needed)]
        assert steps == sorted(steps, key=place.get), f"{node} and {needed} ran out of order"
