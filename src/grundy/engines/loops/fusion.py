"""The value of Green Hackenbush, by the colon and fusion principles."""

from __future__ import annotations

from grundy.engines.arrays import Words


def fusion(
    ground: int,
    starts: Words,
    halves: Words,
    ends: Words,
    numbers: Words,
    vertices: Words,
    cursors: Words,
    parents: Words,
    stems: Words,
    stops: Words,
    covers: Words,
    values: Words,
) -> int:
    """Search depth first, and give the number of vertices reached.

    `halves` lists at each vertex the places in `ends` of its edges' far ends. `numbers` starts as
    -1, and gets the order of the visits, which indexes the later arrays: the edge to the parent,
    the end of the subtree, how many edges lead from it to above, and the value of the subtree.
    """
    count, component = 1, 0
    numbers[ground], vertices[0], cursors[0], stems[0] = 0, ground, starts[ground], -1
    while True:
        if cursors[component] < starts[vertices[component] + 1]:
            half = halves[cursors[component]]
            cursors[component] += 1
            far, edge = ends[half], half >> 1
            if numbers[far] < 0:
                numbers[far], vertices[count], cursors[count] = count, far, starts[far]
                parents[count], stems[count] = component, edge
                component, count = count, count + 1
            elif edge != stems[component] and (
                numbers[far] < component or (numbers[far] == component and half & 1)
            ):
                values[component] ^= 1  # An edge on a cycle fuses into a loop.
                covers[component] += 1
                covers[numbers[far]] -= 1
            continue
        stops[component] = count
        if not component:
            return count
        parent = parents[component]
        values[parent] ^= values[component] ^ 1 if covers[component] else values[component] + 1
        covers[parent] += covers[component]
        component = parent
