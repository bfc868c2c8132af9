"""What each subcommand does. `cli.py` declares their arguments."""
