"""Read CommonMark prose: its HTML, its checks and links, and its form in a notebook."""
