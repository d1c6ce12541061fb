"""Gather rendered lessons into a site: links, navigation, downloads, and folders on disk."""
