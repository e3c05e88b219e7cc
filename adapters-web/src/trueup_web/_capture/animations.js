// Brings animations to their end.

/** An endless animation has no last frame, so it is dropped. One that scrolling drives is already still. @param {(Document | ShadowRoot)[]} roots */
export function finishAnimationsIn(roots) {
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (!(animation.timeline instanceof DocumentTimeline) || !animation.playbackRate) continue;
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
}
