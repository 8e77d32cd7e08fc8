"""Lists the operators that `fill` works on in one file: those written and those declared."""

from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.new_entry import Fields, skeleton


class Worklist:
    """Lists a file's existing and declared operators, and builds the drafter's input for each."""

    def __init__(self, file: MetadataFile, peers: Peers) -> None:
        self.file = file
        self.peers = peers

    def written(self) -> list[Operator]:
        """Lists the entries to fill. With `--from-python`, they are those that it defines."""
        definitions = self.peers.definitions
        return [
            operator
            for operator in self.file.all_operators
            if operator.name and (not definitions or definitions.find(self.file, operator))
        ]

    def declared(self) -> list[Fields]:
        """Returns, for each declared operator, the keys by which Netron would find its entry."""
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
