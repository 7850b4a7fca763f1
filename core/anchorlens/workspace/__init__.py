"""What a user keeps between visits: notebooks of tags and notes, and uploaded pairs."""
