"""The page: a thin shell that turns a posted case into HTML."""
