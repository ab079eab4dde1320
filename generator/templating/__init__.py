"""Between facts and text: choose and word the facts, find them in real sentences, put them back."""
