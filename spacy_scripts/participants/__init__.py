"""Which participant of a script each entity is."""
