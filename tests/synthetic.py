"""Include maps as Doxygen and Graphviz would number, order and rank them, without running either.

A project is a dict from each file's name to the names it includes. A name that is no key is an external header.
"""

from mapdiff.doxygen.names import mangle


def page(name):
    return mangle(name, keep_case=False)


def _drawn(project, root, cap):
    queue = [root]
    for name in queue:
        queue += [child for child in dict.fromkeys(project.get(name, ())) if child not in queue]
    return set(queue[:cap])


def walk(project, root, cap=None):
    """Each file's number, and the edges in the order Doxygen writes them."""
    drawn = _drawn(project, root, cap) if cap else None
    numbers, edges = {root: 1}, []

    def visit(name):
        for child in dict.fromkeys(project.get(name, ())):
            if drawn is None or child in drawn:
                edges.append((name, child))
                if child not in numbers:
                    numbers[child] = len(numbers) + 1
                    visit(child)

    visit(root)
    return numbers, edges


def _ranks(numbers, edges):
    ranks = dict.fromkeys(numbers, 0)
    while late := [(a, b) for a, b in edges if ranks[b] <= ranks[a]]:
        for a, b in late:
            ranks[b] = max(ranks[b], ranks[a] + 1)
    return ranks


def include_map(project, root, *, edged=False, cap=None, shift=0, width=lambda name: 16 + 7 * len(name)):
    """The text of the root's include map. The project must have no cycle."""
    numbers, edges = walk(project, root, cap)
    ranks, filled, boxes = _ranks(numbers, edges), {}, {}
    for name, rank in ranks.items():
        left = filled.get(rank, 5 + shift)
        boxes[name] = left, 5 + 75 * rank, left + width(name), 32 + 75 * rank
        filled[rank] = boxes[name][2] + 24
    ids = {name: f"Node{number:06}" if edged else f"node{number}" for name, number in numbers.items()}
    heads = {name: [] for name in numbers}
    for count, (tail, head) in enumerate(edges, 1):
        heads[tail].append((numbers[head], head, count))
    lines, written = [f'<map id="{root}" name="{root}">'], set()

    def area(shape, identifier, coords, href=""):
        numbers = ",".join(map(str, coords))
        lines.append(f'<area shape="{shape}" id="{identifier}"{href} title=" " alt="" coords="{numbers}"/>')

    def node(name):
        if name not in written:
            written.add(name)
            area("rect", ids[name], boxes[name], f' href="${page(name)}.html"' * (name != root and name in project))

    for tail in numbers:
        node(tail)
        for _, head, count in sorted(heads[tail]):
            node(head)
            if edged:
                x1, y1, x2, y2 = boxes[tail][0] + 10, boxes[tail][3], boxes[head][0] + 10, boxes[head][1] - 14
                area("poly", f"edge{count}_{ids[tail]}_{ids[head]}", (x1 + 2, y1, x2 + 2, y2, x2 - 2, y2, x1 - 2, y1))
    return "\n".join([*lines, "</map>", ""])


def file_page(project, name, **options):
    """The file's page: its list of includes, and its copy of the map."""
    entries = (
        f'&quot;<a class="el" href="{page(each)}.html">{each}</a>&quot;' if each in project else f"&lt;{each}&gt;"
        for each in project[name]
    )
    includes = "".join(f"<code>#include {entry}</code><br />\n" for entry in entries)
    picture = f'<img src="{page(name)}__incl.png" usemap="#{name}"/>\n{include_map(project, name, **options)}'
    header = f'<div class="header"><div class="title">{name} File Reference</div></div>'
    contents = f'<div class="contents"><div class="textblock">{includes}</div>{picture}</div>'
    return f"<html><body>{header}{contents}</body></html>"


def site(project, **options):
    """The include map of each file that includes anything, by its file name."""
    return {f"{page(name)}__incl.map": include_map(project, name, **options) for name in project if project[name]}


def random_project(rng, root, nodes):
    """About half headers and half external ones, drawn from names that all such projects share."""
    files = [root, *(f"part{number}.h" for number in sorted(rng.sample(range(3000), nodes // 2)))]
    externals = [f"{'s' * (number % 17)}{number}" for number in rng.sample(range(400), nodes - len(files))]
    project = {name: [] for name in files}
    for at, name in enumerate(files[1:], 1):
        for includer in rng.sample(files[:at], min(at, rng.choice((1, 1, 2)))):
            project[includer].append(name)
    for name in externals:
        for includer in rng.sample(files, min(len(files), rng.choice((1, 1, 2, 3)))):
            project[includer].append(name)
    for includes in project.values():
        rng.shuffle(includes)
    return project


def with_include(project, includer, name, at=0):
    return {**project, includer: [*project[includer][:at], name, *project[includer][at:]]}
