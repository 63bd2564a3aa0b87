/**
 * Hides the Ungrouped group with its rows. The second generation gives its header the empty workspace key. In the
 * first it is the only header that cannot be dragged and has no hover card around it.
 */
export const UNGROUPED_STYLES = `
[role="tree"] :has(> [data-row-key="workspace:"]),
[role="tree"] > [class*="groupSection"]:has(> [class*="projectRow"][draggable="false"]:not([data-row-key])) {
  display: none !important;
}`
