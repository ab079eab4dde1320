"""Items: where their facts come from, and the page that shows them with a sentence."""
