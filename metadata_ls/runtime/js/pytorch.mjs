// Records the calls for which the PyTorch loaders find no signature. Netron's errors name at most
// one operator and none of its arguments. `runtime/opened.py` explains the fields of a call.

/** Gives the type in a signature for each kind of argument in an exported program. */
const EXPORTED_TYPES = new Map(Object.entries({
    as_none: 'NoneType', as_tensor: 'Tensor', as_optional_tensor: 'Tensor?', as_nested_tensors: 'Tensor[][]',
    as_int: 'int', as_int_lists: 'int[][]', as_float: 'float', as_float_lists: 'float[][]', as_bool: 'bool',
    as_string: 'str', as_sym_int: 'SymInt', as_sym_float: 'float', as_sym_bool: 'bool', as_complex: 'complex',
    as_scalar_type: 'ScalarType', as_memory_format: 'MemoryFormat', as_layout: 'Layout', as_device: 'Device'
}));

/** Gives the type in a signature for each class of value in an ExecuTorch program. */
const EXECUTORCH_TYPES = new Map(Object.entries({
    Null: 'NoneType', Int: 'int', Bool: 'bool', Double: 'float', String: 'str', Tensor: 'Tensor', IntList: 'int[]',
    DoubleList: 'float[]', BoolList: 'bool[]', TensorList: 'Tensor[]', OptionalTensorList: 'Tensor?[]'
}));

/** In an exported PyTorch program, an argument that is passed by keyword has this `kind`. */
const KEYWORD = 2;
const IMPLICIT_CONVERSION = /^aten::\w+Implicit$/;

export class Calls {

    /** Starts recording the operator calls of the next model. */
    constructor() {
        /** Holds each call that no signature accepts, as JSON so that repeats count once. @type {Set<string>} */
        this.unmatched = new Set();
        /** Holds JSON pairs of an overload and an argument that the model passes but the signature lacks. @type {Set<string>} */
        this.lost = new Set();
        /** Counts the calls that Netron has read, which tells how far it got in a model that does not open. */
        this.read = 0;
        /** Counts the tensors that Netron has turned into numbers to make a call fit. */
        this.conversions = 0;
        /** Counts the variables that the next TorchScript call is assigned to, such as 2 in `a, b = f(x)`. */
        this.assigned = 1;
        /** This is the `torch` module of the Python interpreter that Netron made last. @type {any} */
        this.torch = null;
        current = this;
    }

    /** @param {object} call */
    add(call) {
        this.unmatched.add(JSON.stringify(call));
    }

    /** Returns the signatures of all the operator's overloads. @param {string} operator @returns {any[]} */
    schemas(operator) {
        return this.torch._C.getAllOperatorsFor(operator).map((/** @type {any} */ known) => known.schema());
    }

    /** @param {string} operator @param {string} overload */
    schema(operator, overload) {
        return this.schemas(operator).find((schema) => schema.overload_name === overload);
    }

    describe() {
        const parsed = (/** @type {Set<string>} */ texts) => Array.from(texts, (text) => JSON.parse(text));
        return { calls: parsed(this.unmatched), calls_read: this.read, lost_arguments: parsed(this.lost) };
    }
}

/** @type {Calls} */
let current;
const watched = new WeakSet();

/** Starts to record operator calls if the module is Netron's Python interpreter or its ExecuTorch schema. @param {any} module */
export function watchCalls(module) {
    if (watched.has(module)) {
        return;
    }
    watched.add(module);
    if (module.Execution) {
        watchInterpreters(module.Execution.prototype);
    }
    if (module.executorch_flatbuffer) {
        watchPrograms(module.executorch_flatbuffer.Program);
    }
}

/** Each instance of Netron's Python interpreter defines its own `torch` classes, so they are wrapped as it registers them. @param {any} interpreter */
function watchInterpreters(interpreter) {
    const { registerFunction, registerType } = interpreter;
    /** @param {string} name @param {any} value */
    interpreter.registerFunction = function (name, value) {
        return registerFunction.call(this, name, name === 'torch._C.emitBuiltinCall' ? recordingScriptCalls(value) : value);
    };
    /** @param {string} name @param {any} value */
    interpreter.registerType = function (name, value) {
        const type = registerType.call(this, name, value);
        if (name === 'torch._C.OperatorRegistry') {
            current.torch = this.register('torch');
        } else if (name === 'torch._C.BuiltinFunction') {
            watchAssignments(type.prototype);
        } else if (name === 'torch._export.serde.serialize.GraphModuleDeserializer') {
            watchExportedGraphs(type.prototype);
        }
        return type;
    };
}

/** Notes how many variables take the results of the call that Netron is about to read. @param {any} builtin */
function watchAssignments(builtin) {
    const { call } = builtin;
    /** @param {any[]} parameters */
    builtin.call = function (...parameters) {
        current.assigned = parameters[4] ?? 1;
        return call.apply(this, parameters);
    };
}

/** Records each TorchScript call that no signature accepts. Netron's own error may come much later, where the result is used. @param {Function} emit */
function recordingScriptCalls(emit) {
    /** @param {unknown} place @param {unknown} graph @param {string} operator @param {any[]} positional @param {any[]} keywords @param {any} self */
    return (place, graph, operator, positional, keywords, self) => {
        const results = Array(current.assigned).fill('Tensor');
        current.assigned = 1;
        /** @param {boolean} isRejected */
        const record = (isRejected) => {
            /** @param {any} argument */
            const typeOf = (argument) => argument.value(graph).type().str();
            const passed = [
                ...[self, ...positional].filter(Boolean).map((argument) => ({ type: typeOf(argument) })),
                ...(keywords ?? []).map((argument) => ({ type: typeOf(argument), name: argument.name(), is_keyword: true }))
            ];
            current.add({ operator, overload: null, arguments: passed, results, is_rejected: isRejected });
        };
        if (current.schemas(operator).length === 0) {
            record(false);
        }
        const { conversions, read } = current;
        try {
            const result = emit(place, graph, operator, positional, keywords, self);
            if (IMPLICIT_CONVERSION.test(operator)) {
                current.conversions++;
            } else if (current.conversions > conversions) {
                // Netron had to convert a tensor to a number to make the call fit. Saved
                // TorchScript writes out every conversion that it needs, so Netron has picked the
                // wrong overload.
                record(true);
            } else {
                // The call counts as one, however many conversions Netron inserted for its
                // arguments. Otherwise a guessed signature with a wrong return type would seem to
                // get further in the model.
                current.read = read + 1;
            }
            return result;
        } catch (error) {
            current.read = read;
            if (String(error).includes('No matching schema')) {
                record(true);
            }
            throw error;
        }
    };
}

/** @param {any} deserializer */
function watchExportedGraphs(deserializer) {
    const { deserialize_graph: readGraph, deserialize_node: readNode } = deserializer;
    /** @param {any} graph */
    deserializer.deserialize_graph = function (graph) {
        recordExportedGraph(graph);
        return readGraph.call(this, graph);
    };
    /** @param {unknown[]} parameters */
    deserializer.deserialize_node = function (...parameters) {
        readNode.apply(this, parameters);
        current.read++;
    };
}

/** @param {any} graph */
function recordExportedGraph(graph) {
    for (const node of graph.nodes) {
        const target = /\.ops\.(\w+)\.(\w+)\.(\w+)$/.exec(node.target);
        if (target) {
            recordExportedNode(node, `${target[1]}::${target[2]}`, target[3] === 'default' ? '' : target[3] ?? '');
        }
        for (const input of node.inputs) {
            if (input.arg?.type === 'as_graph') {
                recordExportedGraph(input.arg.value.graph);
            }
        }
    }
}

/** @param {any} node @param {string} operator @param {string} overload */
function recordExportedNode(node, operator, overload) {
    /** @type {{ name: string, kind?: number, arg: { type: string } }[]} */
    const inputs = node.inputs;
    const schema = current.schema(operator, overload);
    if (schema) {
        const declared = schema.arguments.map((/** @type {any} */ argument) => argument.name);
        for (const { name } of inputs.filter((input) => !declared.includes(input.name))) {
            current.lost.add(JSON.stringify([overload ? `${operator}.${overload}` : operator, name]));
        }
    } else {
        const passed = inputs.map(({ name, kind, arg }) => ({ type: exportedType(arg), name, is_keyword: kind === KEYWORD }));
        current.add({ operator, overload, arguments: passed, results: node.outputs.map(exportedType) });
    }
}

/** Returns an exported argument's type as a signature writes it. A plural such as `as_ints` gives `int[]`. @param {{ type: string }} argument */
function exportedType({ type }) {
    const item = EXPORTED_TYPES.get(type.replace(/s$/, ''));
    return EXPORTED_TYPES.get(type) ?? (item ? `${item}[]` : 'Any');
}

/** @param {any} Program */
function watchPrograms(Program) {
    const { create } = Program;
    /** @param {unknown} reader */
    Program.create = function (reader) {
        const program = create.call(this, reader);
        for (const plan of program.execution_plan) {
            for (const { instr_args: call } of plan.chains.flatMap((/** @type {any} */ chain) => chain.instructions)) {
                const operator = plan.operators[call?.op_index];
                if (operator && !current.schema(operator.name, operator.overload)) {
                    recordKernelCall(operator, Array.from(call.args), plan.values);
                }
            }
        }
        return program;
    };
}

/**
 * Records a call in an ExecuTorch program. The last value of the call is its result. If the operator writes
 * into `out` arguments, the result repeats that tensor, or is a list of those tensors.
 * @param {{ name: string, overload: string | null }} operator @param {number[]} indices @param {any[]} values
 */
function recordKernelCall(operator, indices, values) {
    /** @param {number} index */
    const typeOf = (index) => EXECUTORCH_TYPES.get(values[index]?.val?.constructor.name) ?? 'Any';
    const result = indices.pop() ?? -1;
    const isNewList = typeOf(result) === 'Tensor[]' && result !== indices.at(-1);
    const returned = isNewList ? Array.from(values[result].val.items) : [result];
    const firstOutput = indices.length - returned.length;
    const writesArguments = returned.every((index, position) => index === indices[firstOutput + position]);
    current.add({
        operator: operator.name,
        overload: operator.overload ?? '',
        arguments: indices.map((index, position) => (
            { type: typeOf(index), is_output: writesArguments && position >= firstOutput }
        )),
        results: (writesArguments ? returned : [result]).map(typeOf)
    });
}
