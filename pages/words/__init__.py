"""What the pages share for word study."""
