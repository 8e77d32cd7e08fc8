"""Defines `Question`, the request for a proposed entry that is passed to every source."""

from collections.abc import Collection, Sequence
from copy import copy
from functools import cached_property

from metadata_ls.drafting.peers import Peers, Poll
from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import Loader
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.opened import ModelNode
from metadata_ls.workspace.matches import Match


class Question:
    """Says for which operator an entry is wanted, and which files and model nodes may inform it."""

    def __init__(
        self,
        file: MetadataFile,
        identity: Fields,
        peers: Peers,
        nodes: Sequence[ModelNode] = (),
        only: Collection[str] | None = None,
        written: Operator | None = None,
    ) -> None:
        self.file = file
        self.identity = identity
        """The keys by which Netron finds the entry: the name, and any module, version or number."""
        self.peers = peers
        self.nodes = nodes
        """The nodes that use this operator in the models that `inspect` has opened."""
        self.only = only
        """The entry's keys that the caller needs, such as ``["category"]``. None asks for all."""
        self.written = written
        """The operator's existing entry, if the file already has one."""
        self.running_loader: Loader | None = None
        """The loader script of the Netron that `inspect` runs, if none lies beside the file."""
        self.all_shipped: Collection[Fields] = ()
        """All of this framework's entries in the Netron that `inspect` runs.

        They serve as examples, since the edited file may have few entries.
        """
        self.shipped: Fields | None = None
        """This operator's entry in the Netron that `inspect` runs, if that has one."""
        self.has_own_namespace = False
        """True if the operator is in a namespace that Netron does not know, like `mylib::`."""
        self.may_guess_inputs = True
        """False if input names must not be copied from other frameworks' similar operators."""

    @classmethod
    def about(
        cls,
        file: MetadataFile,
        operator: Operator,
        peers: Peers,
        only: Collection[str] | None = None,
        nodes: Sequence[ModelNode] = (),
    ) -> "Question":
        """Builds the request for more keys of an entry that is already in the file."""
        fields = file.body(operator).fields
        identity: Fields = {"name": operator.name}
        identity |= {key: fields[key] for key in ("module", "version") if key in fields}
        return cls(file, identity, peers, nodes, only=only, written=operator)

    def limited_to(self, *keys: str) -> "Question":
        """Returns a copy that asks only for these keys of the entry."""
        limited = copy(self)
        limited.only = keys
        return limited

    def without_guessed_inputs(self) -> "Question":
        cautious = copy(self)
        cautious.may_guess_inputs = False
        return cautious

    def wants(self, key: str) -> bool:
        """True if the caller needs this key of the entry, so that it is worth working out."""
        return self.only is None or key in self.only

    @cached_property
    def operator(self) -> Operator:
        return self.written or as_operator(self.file, self.identity)

    @property
    def loader(self) -> Loader:
        """The Netron loader whose schema applies: the one beside the file, or the running one."""
        beside = self.file.loader
        return self.running_loader if self.running_loader and not beside.operators else beside

    @cached_property
    def concepts(self) -> tuple[str, ...]:
        """The operator's names in the form that all frameworks share, with the best match first."""
        return concepts(self.file.framework_name, self.operator.name)

    @cached_property
    def poll(self) -> Poll:
        """Returns the vote among other frameworks' entries for the same operator."""
        # Other frameworks are not consulted for TorchScript's operators on numbers or lists. The
        # `add` that joins two lists only shares its name with the tensor operator.
        if Match(self.file, self.operator).is_builtin():
            return Poll([])
        # Nor are they consulted for a user's own operator: `mylib::scale` need not do what other
        # frameworks' `Scale` does.
        definition = self.peers.definitions.find(self.file, self.operator)
        if self.has_own_namespace or (definition and definition.is_own):
            return Poll([])
        return self.peers.poll(self.concepts)

    @property
    def inputs_key(self) -> str:
        return self.file.framework.keys.input_list

    @property
    def outputs_key(self) -> str:
        return self.file.framework.output_list

    def numbered_slots(self, side: str) -> int:
        """Returns how many "inputs" or "outputs" the entry must list to name all of a node's.

        That is the last position at which Netron shows a number in place of a name.
        """
        return max(
            (
                count
                for node in self.nodes
                for count, slot in enumerate(node.inputs if side == "inputs" else node.outputs, 1)
                if (slot.name or "").isdecimal()
            ),
            default=0,
        )

    @cached_property
    def input_count(self) -> int | None:
        """The number of inputs that the entry must name for the model, or None without a model."""
        return self.numbered_slots("inputs") if self.nodes else None

    @property
    def wants_inputs(self) -> bool:
        """True if the caller needs the inputs, and the loader takes their names from the entry."""
        framework, key = self.file.framework, self.inputs_key
        is_read = key not in framework.keys.absent_keys and framework.is_positional("inputs")
        # If `--from-python` has a definition of the operator, that lists all of its inputs, so no
        # other source should add any.
        is_defined = self.peers.definitions.find(self.file, self.operator) is not None
        return self.wants(key) and is_read and not is_defined and self.input_count != 0
