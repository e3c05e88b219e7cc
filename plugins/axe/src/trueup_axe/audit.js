// Drives axe-core in one frame. Python joins the frames, so that their origins and policies are no obstacle.

// A video that never loads is not waited for.
const OPTIONS = { resultTypes: ["violations"], preload: { assets: ["cssom", "media"], timeout: 2000 } };

// A Storybook story is one component in Storybook's own document, so what a whole page must have is not asked of it.
const PAGE_RULES = ["region", "landmark-one-main", "page-has-heading-one", "bypass", "document-title", "html-has-lang"];

export class Audit {
  /** @param {any} axe @param {unknown} context An element, what the frame above passed down, or null for all. */
  constructor(axe, context) {
    this.axe = axe;
    this.context = context ?? document;
  }

  /** @returns {{frameSelector: string | string[], frameContext: object}[]} */
  frames() {
    return this.axe.utils.getFrameContexts(this.context, OPTIONS);
  }

  /** @param {string | string[]} selector @returns {Element | null} */
  find(selector) {
    return this.axe.utils.shadowSelect(selector);
  }

  async part() {
    return JSON.stringify(await this.axe.runPartial(this.context, OPTIONS));
  }

  /** @param {(string | null)[] | null} parts The partial results of all frames, or null if there is only this one. */
  async violations(parts) {
    const given = parts?.map((part) => JSON.parse(part ?? "null"));
    const { violations } = await (given ? this.axe.finishRun(given, OPTIONS) : this.axe.run(this.context, OPTIONS));
    const ignored = "__STORYBOOK_PREVIEW__" in window ? PAGE_RULES : [];
    return JSON.stringify(violations.filter((/** @type {{id: string}} */ rule) => !ignored.includes(rule.id)));
  }
}
