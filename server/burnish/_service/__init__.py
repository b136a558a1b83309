"""One open folder: its files, its checks and its proposals."""
