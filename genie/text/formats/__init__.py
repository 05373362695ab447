"""One reader a file format. Each is imported when its format is first met."""
