"""This package builds the hover that an editor shows for the text under the pointer."""
