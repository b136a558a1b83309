"""What runs inside a sandbox for Python. Each sandbox serves one request, and ends."""
