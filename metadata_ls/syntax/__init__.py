"""JSON and JSON5 as they are typed; knows nothing of Netron."""
