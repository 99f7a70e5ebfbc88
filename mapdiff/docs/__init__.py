"""Finds the edits that a docs folder shows. `folder.py` is the way in, and `read_pages.py` runs steps 1 to 4.

1. `documented` lists the files in the docs, `trees` and `witness` find their sources, and `texts` picks their texts.
2. `read_code` subtracts those texts, and `scope` keeps what the docs show. An edited `#include` comes this way.
3. `doxygen.entries` subtracts the pages, and `entry_edits` keeps what step 2 cannot know. An edited comment comes this
   way, or from step 2 where no pair of entries shows it. `witness` finds the prose that no reader of code can.
4. `read_pages` tells whether Doxygen's settings made the rest. `pictures` adds the edits that change no page.
5. `drawn` ties the edits to the graphs, and `standing` places each in the sources.
"""
