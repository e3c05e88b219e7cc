// The host's side of MCP Apps: JSON-RPC with a frame that has no origin.

import { download, h } from "../dom.js";
import { toast } from "../notices.js";

/** @import { Card } from "../board/card.js" */

const PROTOCOL = "2026-01-26";
const dark = matchMedia("(prefers-color-scheme: dark)");
const theme = () => (dark.matches ? "dark" : "light");
const CAPABILITIES = {
  openLinks: {},
  downloadFile: {},
  serverTools: {},
  serverResources: {},
  logging: {},
  message: { text: {} },
  updateModelContext: { text: {}, structuredContent: {} },
};

/** Asks the person first, as an app may ask at any time. @param {string} text @param {string} label @param {() => unknown} does */
function offer(text, label, does) {
  toast(text, { label, does, seconds: 15 });
  return {};
}

export class Bridge {
  #isReady = false;
  #hasResult = false;
  /** What the app has told the agent. @type {{messages?: unknown[], context?: unknown}} */
  #said = {};

  /** @param {Card} card */
  constructor(card) {
    this.card = card;
    const { address, title } = card.widget;
    this.frame = /** @type {HTMLIFrameElement} */ (
      h("iframe.fill.flush", { title, sandbox: "allow-scripts allow-forms", src: `${address}/frame` })
    );
    const { signal } = card;
    addEventListener(
      "message",
      ({ source, data }) => source && source === this.frame.contentWindow && this.#hear(data),
      { signal },
    );
    dark.addEventListener("change", () => this.#notify("host-context-changed", { theme: theme() }), { signal });
  }

  /** @param {object} message */
  #send(message) {
    this.frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  /** @param {string} name @param {object} params */
  #notify(name, params) {
    if (this.#isReady) this.#send({ method: `ui/notifications/${name}`, params });
  }

  tellResult() {
    const { toolResult, cancelled } = this.card.widget.data;
    if (!this.#isReady || this.#hasResult || !(toolResult || cancelled)) return;
    this.#hasResult = true;
    this.#notify(
      toolResult ? "tool-result" : "tool-cancelled",
      toolResult ?? { reason: "The call ended with no result." },
    );
  }

  /** @param {any} message */
  async #hear(message) {
    const { id, method, params = {} } = message ?? {};
    if (method === "ui/notifications/initialized") {
      [this.#isReady, this.#hasResult] = [true, false];
      this.#notify("tool-input", { arguments: this.card.widget.data.toolInput });
      this.tellResult();
    }
    if (id === undefined || typeof method !== "string") return;
    try {
      const result = await this.#answer(method, params);
      this.#send(result ? { id, result } : { id, error: { code: -32601, message: `This host has no ${method}.` } });
    } catch (error) {
      this.#send({ id, error: { code: -32000, message: /** @type {Error} */ (error).message } });
    }
  }

  /** @param {string} method @param {any} params @returns {Promise<object | undefined>} */
  async #answer(method, params) {
    const { card } = this;
    switch (method) {
      case "ui/initialize": {
        const containerDimensions = { width: card.size[0] + 32, height: card.size[1] + 14 };
        const modes = { displayMode: "inline", availableDisplayModes: ["inline"] };
        const hostContext = {
          theme: theme(),
          ...modes,
          containerDimensions,
          locale: navigator.language,
          platform: "web",
          toolInfo: { tool: card.widget.data.tool },
        };
        return {
          protocolVersion: PROTOCOL,
          hostInfo: { name: "trueup", version: "1" },
          hostCapabilities: CAPABILITIES,
          hostContext,
        };
      }
      case "ping":
        return {};
      case "tools/call":
      case "resources/read":
      case "resources/list":
        return card.act("bridge", { method, params });
      case "ui/request-display-mode":
        return { mode: "inline" };
      case "ui/message":
        return this.#report({ messages: [...(this.#said.messages ?? []), params].slice(-20) });
      case "ui/update-model-context":
        return this.#report({ context: params });
      case "ui/open-link":
        if (!/^https?:\/\//i.test(params.url)) return { isError: true };
        return offer(`The app wants to open ${new URL(params.url).href}`, "Open", () =>
          open(params.url, "_blank", "noopener,noreferrer"),
        );
      case "ui/download-file":
        return this.#download(params.contents[0]?.resource);
      default:
        return undefined;
    }
  }

  /** @param {object} news */
  #report(news) {
    this.#said = { ...this.#said, ...news };
    return this.card.act("select", { selection: this.#said });
  }

  /** @param {{uri: string, text?: string, blob?: string} | undefined} resource */
  #download(resource) {
    if (!resource) return { isError: true };
    const name = resource.uri.split("/").at(-1) || "download";
    const content = resource.text ?? Uint8Array.from(atob(resource.blob ?? ""), (letter) => letter.charCodeAt(0));
    return offer(`The app wants to save ${name}`, "Save", () => download(new Blob([content]), name));
  }
}
