"""One command a file: its name is the file's, and its function is `command`."""
