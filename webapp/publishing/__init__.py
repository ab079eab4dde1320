"""From a draft to a page on the wiki."""
