// Prints the theme in a Tailwind config. The arguments are Tailwind's folder, and the config file if there is one.

const [tailwind, file] = process.argv.slice(2);

/** Loads the config's own theme. Tailwind 4 has no loader for it, and keeps its defaults in CSS. */
async function ownSteps() {
  const { pathToFileURL } = require("node:url");
  const loaded = await import(pathToFileURL(file).href).catch(() => {
    const { createJiti } = require(require.resolve("jiti", { paths: [tailwind, file] }));
    return createJiti(file).import(file);
  });
  const { extend = {}, ...theme } = (loaded.default ?? loaded).theme ?? {};
  return Object.fromEntries(
    Object.keys({ ...theme, ...extend }).map((key) => [key, { ...theme[key], ...extend[key] }]),
  );
}

async function theme() {
  if (require("node:fs").existsSync(`${tailwind}/theme.css`)) return ownSteps();
  return require(`${tailwind}/resolveConfig`)(file ? require(`${tailwind}/loadConfig`)(file) : {}).theme;
}

theme().then((found) => process.stdout.write(`\0${JSON.stringify(found)}`));
