"""Results as text and HTML, and where pictures put their nodes."""
