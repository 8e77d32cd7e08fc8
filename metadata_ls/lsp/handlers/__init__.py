"""What the server does with each message. Each module registers the features that it serves."""
