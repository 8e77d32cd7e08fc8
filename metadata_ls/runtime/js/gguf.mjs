// Records the tensors of a GGUF model in the order of its file, which Netron's nodes do not keep.

/** @type {Map<string, { position: number, dimensions: number }>} */
export const storedTensors = new Map();
const watched = new WeakSet();

/** @param {any} factory This is the prototype of the gguf loader's `ModelFactory`. */
export function watchTensors(factory) {
    if (watched.has(factory)) {
        return;
    }
    watched.add(factory);
    const { open } = factory;
    /** @param {any} context */
    factory.open = async function (context) {
        const model = await open.call(this, context);
        for (const [name, tensor] of context.value?.tensors ?? []) {
            storedTensors.set(name, { position: storedTensors.size, dimensions: tensor.ne?.length ?? 0 });
        }
        return model;
    };
}
