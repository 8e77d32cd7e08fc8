from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Model:
    """A model, and what tests need to know of one node in it, the probe.

    Where the format allows it, the probe has two inputs, of which the second is a weight, and two
    outputs.
    """

    framework: str
    file_name: str
    content: str | bytes
    probe: dict
    """The keys by which an entry is chosen for the probe."""
    values: dict = field(default_factory=dict)
    """The probe's attributes, in their order in the model. The first is an integer above 0."""
    enum: tuple | None = None
    """One more attribute of the probe: its name, its enum, its number and that member's name."""
    variant: str = ""

    @property
    def id(self):
        return f"{self.framework}-{self.variant}" if self.variant else self.framework

    @property
    def metadata_name(self):
        return f"{self.framework}-metadata.json"

    def write(self, folder):
        path = folder / self.id / self.file_name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.content.encode() if isinstance(self.content, str) else self.content)
        return path
