"""Makes a copy of Netron with other metadata in it, as a folder or a wheel."""
