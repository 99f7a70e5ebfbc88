"""A Report as text in each format.

The formats are `text`, `markdown`, `github`, `sarif`, `json` and `html`. Each has a `render` function, and owns its
escaping. The other modules hold what formats share:

- Order: `outline` (sections), `lists` (what is no change), `summary` (one screen), `annotations` (lines of source).
- Sentences: `verdict` (the whole), `effects` (reach), `cost`, `difference` (signatures) and `words` (all the rest).
"""
