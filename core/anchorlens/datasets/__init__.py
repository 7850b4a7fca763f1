"""Sets of pairs and corpora: public ones with their downloads, and the files that users bring."""
