"""What an editor shows about the text under the pointer."""
