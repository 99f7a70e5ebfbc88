"""Reading `.dot` files."""

import pytest

from mapdiff.maps.parse.sketch import read_dot


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("digraph G { a -> b -> c [color=red]; /* c -> a */ }", "ab bc"),
        ('strict graph { rankdir=LR node [shape=box] "a":n -- {b; c} }', "ab ac"),
        ("digraph { subgraph cluster_x { label=<x]>; a b } a -> subgraph { b c } -> d }", "ab ac bd cd"),
    ],
)
def test_dot_edges(text, edges):
    sketch = read_dot(text.encode())
    assert " ".join(sketch.names[tail] + sketch.names[head] for tail, head in sketch.edges) == edges
    assert set(sketch.names) == set(edges) - {" "}


def test_the_first_cell_of_a_label_in_markup_is_the_name():
    label = "<<TABLE><TR><TD>Tank&lt; T &gt;</TD></TR><TR><TD>+ fill()</TD></TR></TABLE>>"
    assert read_dot(f"digraph {{ a [label={label}] }}".encode()).labels == ["Tank< T >"]
