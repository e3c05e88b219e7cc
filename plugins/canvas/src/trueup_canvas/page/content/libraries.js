// The libraries in the wheel, each loaded when it is first needed.

/** @param {string} path @returns {Promise<any>} */
const module = (path) => import(`/npm/${path}`);

/** @template T @param {() => Promise<T>} load @returns {() => Promise<T>} */
function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () => (loading ??= load());
}

/** Loads a library that is not a module. @param {string} path @param {string} name @returns {() => Promise<any>} */
const global = (path, name) =>
  once(
    () =>
      new Promise((resolve, reject) => {
        const onload = () => resolve(/** @type {any} */ (window)[name]);
        const onerror = () => reject(new Error(`${name} did not load.`));
        document.head.append(Object.assign(document.createElement("script"), { src: `/npm/${path}`, onload, onerror }));
      }),
  );

export const marked = () => module("marked/marked.esm.js");
export const purifier = async () => (await module("dompurify/purify.es.mjs")).default;
export const highlighter = async () => (await module("cdn-assets/highlight.min.js")).default;
export const ansi = () => module("ansi_up/ansi_up.js");
export const screenshot = () => module("modern-screenshot/index.mjs");
export const differ = global("diff/diff.min.js", "Diff");
export const mermaid = global("mermaid/mermaid.min.js", "mermaid");
const topojson = global("topojson-client/topojson-client.min.js", "topojson");

/** The rings of the world's coasts, as longitude and latitude. @type {() => Promise<number[][][]>} */
export const coasts = once(async () => {
  const atlas = await (await fetch("/npm/world-atlas/land-110m.json")).json();
  return (await topojson()).feature(atlas, atlas.objects.land).features[0].geometry.coordinates.flat();
});
