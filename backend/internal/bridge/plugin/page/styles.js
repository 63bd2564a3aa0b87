/** The colours and sizes are DSH's. Its tokens follow its theme. */
export const STYLES = `
[data-dsh-keeper] { display: contents; }
svg.dsh-keeper-icon {
  flex: none; width: 16px; height: 16px; pointer-events: none;
  fill: none; stroke: currentColor; stroke-width: 1.3; stroke-linecap: round; stroke-linejoin: round;
}
svg.dsh-keeper-starred { fill: currentColor; color: var(--dsw-alias-state-warn-primary, #f59e0b); }
svg.dsh-keeper-waiting { fill: currentColor; color: var(--dsw-alias-state-warn-primary, #f59e0b); }
svg.dsh-keeper-running { stroke-width: 2; color: var(--dsw-alias-state-business-primary, #3b82f6); }
svg.dsh-keeper-finished { fill: currentColor; color: var(--dsw-alias-state-success-primary, #22c55e); }
.dsh-keeper-text { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; pointer-events: none; }
.dsh-keeper-control {
  display: inline-flex; flex: none; align-items: center; justify-content: center; gap: 6px; box-sizing: border-box;
  padding: 0; border: 0; border-radius: 8px; background: none; font: inherit;
  color: var(--dsw-alias-label-tertiary, inherit);
}
button.dsh-keeper-control { cursor: pointer; }
button.dsh-keeper-control:is(:hover, :focus-visible) { background: var(--dsw-alias-interactive-bg-hover, #8882); }

.dsh-keeper-in-header, .dsh-keeper-in-turn { min-width: 28px; height: 28px; padding: 0 6px; font-size: 13px; }
.dsh-keeper-in-turn { align-self: flex-start; }
.dsh-keeper-in-marks { margin-inline-start: 4px; }
.dsh-keeper-in-marks > svg { width: 14px; height: 14px; }
[role="treeitem"]:hover .dsh-keeper-in-marks > .dsh-keeper-starred { display: none; }
[role="treeitem"]:hover .dsh-keeper-in-marks:last-child { margin-inline-end: 8px; }
.dsh-keeper-in-row { width: 16px; height: 20px; border-radius: 4px; }

[data-dsh-keeper="foot"]:not(:empty) { display: flex; flex: 1 1 auto; min-width: 0; margin: 0 -2px; }
[data-dsh-keeper="rail"]:not(:empty) { display: flex; flex-direction: column; gap: 4px; }
.dsh-keeper-in-foot, .dsh-keeper-in-rail {
  min-width: 36px; height: 36px; border-radius: 12px; color: var(--dsw-alias-label-primary, inherit);
}
.dsh-keeper-in-foot { flex: none; gap: 4px; min-width: 30px; padding: 0 5px; }
.dsh-keeper-in-foot:first-child { flex: 1 1 auto; justify-content: flex-start; gap: 8px; padding-left: 8px; }

.dsh-keeper-in-menu {
  display: flex; justify-content: flex-start; gap: var(--dsh-keeper-column-gap, 8px); width: 100%;
  min-height: var(--dsh-keeper-min-height, 34px); padding: var(--dsh-keeper-padding, 5px 10px);
  border-radius: var(--dsh-keeper-border-radius, 10px); font-size: var(--dsh-keeper-font-size, 14px);
  text-align: start; color: var(--dsw-alias-label-primary, inherit);
}
.dsh-keeper-in-menu > svg:first-child:not(.dsh-keeper-starred) { color: var(--dsw-alias-label-tertiary, inherit); }
.dsh-keeper-in-menu > .dsh-keeper-text { flex: 1; }
.dsh-keeper-in-menu:has(> .dsh-keeper-delete), .dsh-keeper-in-menu > svg.dsh-keeper-icon.dsh-keeper-delete {
  color: var(--dsw-alias-state-error-primary, #dc2626);
}
[data-dsh-keeper-beside]:not(:empty)::before {
  content: ""; display: block; flex: none; height: 1px; margin: 4px 2px; background: var(--dsw-alias-border-l1, #8883);
}
.dsh-keeper-popup {
  inset: auto; box-sizing: border-box; min-width: 218px; max-height: calc(100vh - 24px); margin: 0; padding: 4px;
  border: 1px solid var(--dsw-alias-border-inverted, #8883); border-radius: 12px;
  background: var(--dsw-specific-menu, Canvas); box-shadow: var(--dsw-shadow-lv3, 0 4px 16px #0003);
  backdrop-filter: blur(24px);
}
.dsh-keeper-popup > input {
  box-sizing: border-box; width: 100%; padding: 6px 8px; border: 0; border-radius: 8px; background: none; font: inherit;
  font-size: 14px; color: var(--dsw-alias-label-primary, inherit);
}
.dsh-keeper-tip {
  position: fixed; z-index: 10000; width: max-content; max-width: 50vw; padding: 3px 7px; border-radius: 8px;
  background: var(--dsw-alias-tooltip-bg, #222); color: var(--dsw-static-neutral-bluish-00, #fff);
  font-size: 13px; line-height: 20px; pointer-events: none;
}

.dsh-keeper-favorites ~ [role="tree"] { display: none !important; }
.dsh-keeper-favorites {
  flex: 1; min-height: 0; overflow-y: auto; padding-inline-end: var(--dsh-sidebar-inline-padding, 12px); font-size: 14px;
}
.dsh-keeper-favorites > p { margin: 8px; color: var(--dsw-alias-label-tertiary, inherit); }
.dsh-keeper-favorites > [data-dsh-keeper] { display: flex; align-items: center; gap: 2px; border-radius: 8px; }
.dsh-keeper-favorites > [data-dsh-keeper]:has([aria-current]) { background: var(--dsw-alias-interactive-bg-hover, #8882); }
.dsh-keeper-in-favorites { width: 24px; height: 32px; }
.dsh-keeper-in-favorites:first-child { flex: 1; justify-content: flex-start; min-width: 0; padding: 0 8px; }
button.dsh-keeper-in-favorites:first-child { color: var(--dsw-alias-label-primary, inherit); }`
