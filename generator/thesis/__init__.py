"""The systems of the thesis, which read raw triples and write whole sentences. They may invent."""
