"""Turns a Report into text, in each format.

`lines` words each thing that a report lists, and puts it into its section. `outline` picks and cuts those lines for a
summary or a whole report, and `annotations` ties them to lines of source. The sentences come from `headline` (the
whole), `effects` (what follows from a change), `cost_words` and `map_words`.

The formats are `text`, `markdown`, `github`, `sarif`, `json` and `html`. Each has a `render` function, which lays the
lines out and escapes them.
"""
