"""Lists the operators that `fill` works on: those with an entry, and those that could have one."""

from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.new_entry import Fields, skeleton


class Worklist:
    """Lists one file's operators, and builds the request for a proposed entry for each of them."""

    def __init__(self, file: MetadataFile, peers: Peers) -> None:
        self.file = file
        self.peers = peers

    def written(self) -> list[Operator]:
        """Lists the existing entries to fill. With `--from-python`, only those that it defines."""
        definitions = self.peers.definitions
        return [
            operator
            for operator in self.file.all_operators
            if operator.name and (not definitions or definitions.find(self.file, operator))
        ]

    def declared(self) -> list[Fields]:
        """Returns the name, version and so on of each operator that the framework is known to have.

        They come from the `--from-python` module if there is one, and else from the schema that
        Netron's loader uses.
        """
        if definitions := self.peers.definitions:
            return [definition.identity for definition in definitions.fitting(self.file)]
        identities = []
        for name, versions in (self.file.loader.operators or {}).items():
            for declared in versions:
                identity = skeleton(self.file.framework, name)
                if declared.version:
                    identity["version"] = declared.version
                identities.append(identity)
        return identities

    def about_new(self, identity: Fields) -> Question:
        return Question(self.file, identity, self.peers)

    def about_written(self, operator: Operator) -> Question:
        return Question.about(self.file, operator, self.peers)
