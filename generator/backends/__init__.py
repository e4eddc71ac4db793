"""Back ends: each turns an output into the views that its templates render."""
