"""Everything that learns. No Qt is imported here."""
