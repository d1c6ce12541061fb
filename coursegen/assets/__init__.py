"""Styles and scripts for the site, and the Python that runs exercises there."""
