import { coasts } from "../../content/libraries.js";
import { s, worded } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

/** @typedef {{lat: number, lon: number, label: string, value?: string | number, color?: string}} Marker */

export const empty = "No places yet";

const MAX_LABELS = 25;
let land = "";

/** A coast as an SVG path. One that crosses the date line is drawn on both sides. @param {number[][]} ring */
function outline(ring) {
  let last = ring[0][0];
  const points = ring.map(([lon, lat]) => {
    last = lon + 360 * Math.round((last - lon) / 360);
    return [last, -lat];
  });
  const turns = points.some(([lon]) => Math.abs(lon) > 180) ? [-360, 0, 360] : [0];
  return turns
    .map((turn) => `M${points.map(([x, y]) => `${(x + turn).toFixed(1)} ${y.toFixed(1)}`).join("L")}z`)
    .join("");
}

/** @param {Marker[]} markers */
function boundsOf(markers) {
  const [lons, lats] = [markers.map(({ lon }) => lon), markers.map(({ lat }) => lat)];
  const room = Math.max(10, (Math.max(...lons) - Math.min(...lons)) / 7);
  return [Math.min(...lons) - room, Math.min(...lats) - 10, Math.max(...lons) + room, Math.max(...lats) + 10];
}

/** @param {{markers?: Marker[], bounds?: number[]}} data @param {Card} card */
export async function draw({ markers = [], bounds }, card) {
  if (!markers.length && !bounds) return null;
  land ||= (await coasts())
    .filter((ring) => ring.some(([, lat]) => lat > -60))
    .map(outline)
    .join("");
  const [[width, height], [west, south, east, north]] = [card.size, bounds ?? boundsOf(markers)];
  const scale = Math.min(width / (east - west), height / (north - south));
  const [x, y] = [(width - (west + east) * scale) / 2, (height + (south + north) * scale) / 2];
  const largest = Math.max(...markers.map(({ value }) => (typeof value === "number" ? Math.abs(value) : 0)));
  const pins = markers.map((marker) => {
    const { lat, lon, label, value, color } = marker;
    const [cx, cy] = [x + lon * scale, y - lat * scale];
    const r = 5 + (typeof value === "number" && largest ? 5 * Math.sqrt(Math.abs(value) / largest) : 1);
    const text = value === undefined ? label : `${label} · ${worded(value)}`;
    const name = markers.length <= MAX_LABELS && s("text", { x: cx, y: cy - r - 4, "text-anchor": "middle" }, text);
    return card.point(
      s("g.pin-on-map", {}, s("title", {}, text), s("circle", { cx, cy, r, style: color && `fill:${color}` }), name),
      marker,
    );
  });
  const world = s("path.land", { d: land, transform: `translate(${x} ${y}) scale(${scale})` });
  return s(
    "svg.fill",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Map: ${markers
        .slice(0, 50)
        .map(({ label }) => label)
        .join(", ")}`,
    },
    world,
    pins,
  );
}
