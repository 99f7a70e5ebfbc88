"""Sites of 2,000 pages: one in which each page has an edit, and one in which only the footers differ.

Run it as `python -m benchmarks.run pages`. The pages have the markup of Doxygen 1.9.4, with 25 members each.
"""

import hashlib
import sys

from benchmarks.timing import MAPDIFF, answer, best_times, megabytes
from tests.support import write

PAGES, MEMBERS = 2000, 25
PARSE = """
import glob, sys
from lxml import etree
parser = etree.HTMLParser(encoding="utf-8")
for path in glob.glob(sys.argv[1] + "/*/*.html"):
    with open(path, "rb") as file:
        etree.fromstring(file.read(), parser)
"""
PAGE = """<html><head><meta name="generator" content="Doxygen 1.9.4"/><title>{name}</title></head><body>
<div class="header">
  <div class="headertitle"><div class="title">{name} {kind} Reference</div></div>
</div><!--header-->
<div class="contents">
<table class="memberdecls">
<tr class="heading"><td colspan="2"><h2 class="groupheader"><a id="{section}" name="{section}"></a>
Functions</h2></td></tr>
{rows}</table>
<a name="details" id="details"></a><h2 class="groupheader">Detailed Description</h2>
<div class="textblock"><p>All about {name}. </p>
</div><h2 class="groupheader">Function Documentation</h2>
{details}</div><!-- contents -->
<!-- start footer part -->
<hr class="footer"/><address class="footer"><small>
Generated on {date} by&#160;<a href="https://www.doxygen.org/index.html">doxygen</a> 1.9.4
</small></address>
</body>
</html>
"""
ROWS = """<tr class="memitem:{anchor}"><td class="memItemLeft" align="right" valign="top">int&#160;</td>\
<td class="memItemRight" valign="bottom"><a class="el" href="{stem}.html#{anchor}">{name}</a> ({type} count)</td></tr>
<tr class="memdesc:{anchor}"><td class="mdescLeft">&#160;</td><td class="mdescRight">Does {name}.  \
<a href="{stem}.html#{anchor}">More...</a><br /></td></tr>
<tr class="separator:{anchor}"><td class="memSeparator" colspan="2">&#160;</td></tr>
"""
DETAILS = """<a id="{anchor}" name="{anchor}"></a>
<h2 class="memtitle"><span class="permalink"><a href="#{anchor}">&#9670;&nbsp;</a></span>{name}()</h2>

<div class="memitem">
<div class="memproto">
      <table class="memname">
        <tr>
          <td class="memname">int {name} </td>
          <td>(</td>
          <td class="paramtype">{type}&#160;</td>
          <td class="paramname"><em>count</em></td><td>)</td>
          <td></td>
        </tr>
      </table>
</div><div class="memdoc">

<p>Does {name}. </p>
<p>It may be called from {thread} thread. </p><dl class="params"><dt>Parameters</dt><dd>
  <table class="params">
    <tr><td class="paramname">count</td><td>How often. </td></tr>
  </table>
  </dd>
</dl>
<dl class="section return"><dt>Returns</dt><dd>How often it was done. </dd></dl>

</div>
</div>
"""


def page(number, date, *, edited=False):
    """One page in four is a file's. The edit is to a prototype on one page in three, and otherwise to a text."""
    is_file = number % 4 == 0
    name, stem = (f"unit{number}.h", f"unit{number}_8h") if is_file else (f"Unit{number}", f"classUnit{number}")
    members = [
        {"name": f"step{number}_{each}", "type": "int", "thread": "any", "stem": stem} for each in range(MEMBERS)
    ]
    if edited:
        members[number % MEMBERS] |= {"thread": "the main"} if number % 3 else {"type": "long"}
    for each in members:
        each["anchor"] = "a" + hashlib.md5(f"{each['name']} {each['type']}".encode()).hexdigest()
    rows, details = ("".join(part.format(**each) for each in members) for part in (ROWS, DETAILS))
    kind, section = ("File", "func-members") if is_file else ("Class", "pub-methods")
    return f"{stem}.html", PAGE.format(name=name, kind=kind, section=section, rows=rows, details=details, date=date)


def site(folder, *, edited):
    """The command that compares its two revisions, after a check that it finds each edit."""
    write(folder / "old", dict(page(number, "Monday") for number in range(PAGES)))
    write(folder / "new", dict(page(number, "Friday", edited=edited) for number in range(PAGES)))
    command = [MAPDIFF, folder / "old", folder / "new"]
    assert answer(command)["real_changes"] == (PAGES if edited else 0)
    return command


def changed(folder):
    command = site(folder, edited=True)
    ours, parsing = best_times(2, command, [sys.executable, "-c", PARSE, folder])
    yield "2,000 changed pages / parsing both sides with lxml", ours / parsing, "<=", 3
    yield "2,000 changed pages, MB", megabytes(command), "<=", 500


def footers(folder):
    command = site(folder, edited=False)
    ours, git = best_times(3, command, ["sh", "-c", 'git diff --no-index "$@"; [ $? = 1 ]', "-", *command[1:]])
    yield "2,000 pages with another footer / git diff", ours / git, "<=", 3
