"""Turn a lesson and its results into a page and a notebook."""
