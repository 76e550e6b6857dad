"""What ./quoridor does before a command. Standard library only, and loads on Python 3.8."""
