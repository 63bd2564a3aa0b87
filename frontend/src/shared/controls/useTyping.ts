import { useState } from 'react'

type Field = HTMLInputElement | HTMLTextAreaElement

function trackTyping() {
  const before = new Map<Field, string>()
  function remember({ target }: Event) {
    const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement
    if (isField && !before.has(target)) before.set(target, target.value)
  }
  return {
    watch(element: HTMLElement | null) {
      element?.addEventListener('beforeinput', remember)
      return () => element?.removeEventListener('beforeinput', remember)
    },
    hasChanges: () => [...before].some(([field, text]) => field.isConnected && field.value !== text),
  }
}

/** Tells whether any field within the watched element holds other text than before the user typed in it. */
export const useTyping = () => useState(trackTyping)[0]
