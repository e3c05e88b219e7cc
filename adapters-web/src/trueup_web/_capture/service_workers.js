// An app may wait for its service worker before it asks for data, and neither its DOM nor its requests tell of that.

import { later } from "./clock.js";

const STARTING_MS = 5000; // one that takes longer is filling a cache, which the page does not wait for

let starting = 0;
let wasRegistered = false;

export function followServiceWorkers() {
  if (!window.ServiceWorkerContainer) return; // the page is not a secure context
  ServiceWorkerContainer.prototype.register = new Proxy(ServiceWorkerContainer.prototype.register, {
    apply(register, container, given) {
      const registration = Reflect.apply(register, container, given);
      wasRegistered = true;
      starting++;
      const patience = new Promise((done) => later(done, STARTING_MS));
      Promise.race([Promise.allSettled([registration.then(started)]), patience]).then(() => starting--);
      // A promise of its own, so that a failure which the page does not handle is still reported.
      return registration.then();
    },
  });
}

/** Resolves once its worker runs, or never will. @param {ServiceWorkerRegistration} registration */
async function started({ installing }) {
  while (installing && !["activated", "redundant"].includes(installing.state)) {
    await new Promise((done) => installing.addEventListener("statechange", done, { once: true }));
  }
}

export const awaitsServiceWorker = () => starting > 0;

export const hasServiceWorker = () => wasRegistered;
