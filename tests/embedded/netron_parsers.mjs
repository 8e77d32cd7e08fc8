// Asks Netron's own parsers about strings. Reads a request as JSON, and prints for each string
// the message that Netron throws, or null.
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as url from 'node:url';

const folder = process.argv[2];
const request = JSON.parse(fs.readFileSync(0, 'utf-8'));

// The parsers are private to their modules, so each is loaded with one more export.
const load = (name, exported) => {
    const here = url.pathToFileURL(folder + path.sep).href;
    const source = fs.readFileSync(path.join(folder, name), 'utf-8').replaceAll("from './", `from '${here}`);
    const text = `${source}\nexport const inner = ${exported};`;
    return import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`);
};

const thrown = (parse) => {
    try {
        parse();
        return null;
    } catch (error) {
        return String(error.message);
    }
};

const { inner: mlir } = await load('mlir.js', '_');
const { inner: pytorch } = await load('pytorch.js', 'pytorch');
const { torch } = new pytorch.Execution(null, new pytorch.Metadata(null));

process.stdout.write(JSON.stringify({
    signatures: request.signatures.map((text) => thrown(() => torch.FunctionSchema.parse(text).arguments)),
    formats: request.formats.map((entry) => thrown(() => new mlir.AssemblyFormatParser(entry).parse())),
    constraints: request.constraints.map((text) => thrown(() => mlir.Constraint.parse(text))),
}));
