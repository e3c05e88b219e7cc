// Tells apart the images that may be data from those that are part of the interface.

const SVG_FILE = /\.svgz?($|[?#])|^data:image\/svg/i;

/** Only a "raster" can be a photograph. @param {Element} element @returns {"broken" | "vector" | "raster" | "embed"} */
export function imageKind(element) {
  if (!(element instanceof HTMLImageElement)) return element instanceof SVGElement ? "vector" : "embed";
  if (element.complete && !element.naturalWidth) return "broken";
  return SVG_FILE.test(element.currentSrc) ? "vector" : "raster";
}
