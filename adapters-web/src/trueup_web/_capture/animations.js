// Brings animations to their end.

/** Finishes all animations. Endless ones are cancelled, and those driven by scrolling are still. @param {(Document | ShadowRoot)[]} roots */
export function finishAnimationsIn(roots) {
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (!(animation.timeline instanceof DocumentTimeline) || !animation.playbackRate) continue;
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
}
