"""What Python and JavaScript print, translated into strict JSON. It is parsed, and never evaluated."""
