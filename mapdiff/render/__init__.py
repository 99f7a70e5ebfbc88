"""Turns a Report into text, in each format.

The formats are `text`, `markdown`, `github`, `sarif`, `json` and `html`. Each has a `render` function, and owns its
escaping. The other modules hold what formats share:

- Order: `outline` (entries in sections), `blocks` (the same as lines), `summary` (one screen), `annotations` (each on
  its line of source).
- Sentences: `headline` (the whole), `words` (one entry), `effects` (what follows from it), `cost_words` and
  `map_words`.
"""
