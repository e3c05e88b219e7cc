// Runs the project's own Sass or Less on texts that stand in for its files. One line of JSON in, one out.

const { readFileSync, realpathSync, statSync } = require("node:fs");
const { createRequire } = require("node:module");
const { basename, dirname, join, resolve } = require("node:path");
const { createInterface } = require("node:readline");
const { fileURLToPath, pathToFileURL } = require("node:url");

/** @typedef {{file: string, syntax: string, text: string, files: Record<string, string>}} Job */

const folder = process.cwd();

/** @param {string} file @param {string[]} names */
function load(file, names) {
  for (const name of names) {
    try {
      return createRequire(file)(name);
    } catch {}
  }
  throw new Error(`the package '${names[0]}' is not installed in the project`);
}

/** @param {string} path @returns {string[]} */
const upwards = (path) => (dirname(path) === path ? [] : [path, ...upwards(dirname(path))]);

/** The file that an import means, with the aliases that bundlers commonly have. @param {string} address @param {string} from @param {string} syntax */
function find(address, from, syntax) {
  const bare = address.replace(/^(pkg:|[@~]{1,2}\/|~|\/)/, "").replace(/^\$lib\//, "lib/");
  const tops = ["src", "app", "", "styles"].map((name) => join(folder, name));
  const packages = upwards(dirname(from)).map((parent) => join(parent, "node_modules"));
  const paths = [resolve(dirname(from), address), ...[...tops, ...packages].map((top) => join(top, bare))];
  const spellings = paths.flatMap((path) =>
    [path, join(path, "index")].flatMap((stem) =>
      ["", `.${syntax}`, ".sass", ".css"].flatMap((end) => [
        stem + end,
        join(dirname(stem), `_${basename(stem)}${end}`),
      ]),
    ),
  );
  const found = spellings.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return found && realpathSync(found);
}

/** @param {Job} job @param {(file: string) => string} read */
function sass({ file, text }, read) {
  const compiler = load(file, ["sass", "sass-embedded"]);
  const importer = {
    /** @param {string} url @param {{containingUrl: URL | null}} context */
    canonicalize(url, { containingUrl }) {
      const from = containingUrl ? fileURLToPath(containingUrl) : file;
      const found = find(url.startsWith("file:") ? fileURLToPath(url) : decodeURIComponent(url), from, "scss");
      return found ? pathToFileURL(found) : null;
    },
    /** @param {URL} url */
    load: (url) => ({
      contents: read(fileURLToPath(url)),
      syntax: url.href.endsWith(".sass") ? "indented" : url.href.endsWith(".css") ? "css" : "scss",
    }),
  };
  const options = { url: pathToFileURL(file), importer, importers: [importer], logger: compiler.Logger.silent };
  return compiler.compileString(text, { ...options, charset: false }).css;
}

/** @param {Job} job @param {(file: string) => string} read */
async function less({ file, text }, read) {
  const compiler = load(file, ["less"]);
  const manager = Object.assign(new compiler.FileManager(), {
    supports: () => true,
    /** @param {string} address @param {string} from */
    async loadFile(address, from) {
      const filename = find(address, join(from, "_"), "less");
      if (!filename) throw new Error(`'${address}' was not found`);
      return { filename, contents: read(filename) };
    },
  });
  /** @type {(_: unknown, plugins: {addFileManager(manager: unknown): void}) => void} */
  const install = (_, plugins) => plugins.addFileManager(manager);
  return (await compiler.render(text, { filename: file, plugins: [{ install }] })).css;
}

async function serve() {
  for await (const line of createInterface({ input: process.stdin })) {
    /** @type {Job} */
    const job = JSON.parse(line);
    const loaded = new Set();
    const read = (/** @type {string} */ file) => loaded.add(file) && (job.files[file] ?? readFileSync(file, "utf8"));
    let answer;
    try {
      answer = { css: await (job.syntax === "less" ? less : sass)(job, read) };
    } catch (error) {
      answer = { error: String(/** @type {Error} */ (error).message).split("\n")[0] };
    }
    process.stdout.write(`\n\0${JSON.stringify({ ...answer, loaded: [...loaded] })}\n`);
  }
}

serve();
