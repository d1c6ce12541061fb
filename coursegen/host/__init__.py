"""The parts that know MkDocs: its configuration, its commands and its preview server."""
