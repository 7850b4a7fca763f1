"""Edge probing: one small head that labels spans over frozen vectors, for any task."""
