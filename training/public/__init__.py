"""Public corpora as samples for the default adapter. Each module credits its source."""
