"""Mail, and web pages saved in its format."""
