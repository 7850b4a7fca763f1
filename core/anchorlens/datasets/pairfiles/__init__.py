"""Users' own files of pairs, as people save them: from bytes, to a grid of cells, to pairs."""
