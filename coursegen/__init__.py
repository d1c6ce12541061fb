"""Turn executable Markdown lessons into a website and notebooks."""

__version__ = "0.1.0"
