"""What the papers say. Nothing here reads a file or prints."""
