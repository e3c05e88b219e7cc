// What a page needs once its window has another size or colour scheme.

/** Whether the page may take a moment to respond to that. */
export const isDynamic = () => document.scripts.length > 0 || !!document.querySelector("picture, img[srcset]");

export async function imagesLoaded() {
  await Promise.allSettled([...document.images].filter(({ complete }) => !complete).map((image) => image.decode()));
}
