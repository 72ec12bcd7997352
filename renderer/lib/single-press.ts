/**
 * A broker can answer between the two halves of a double click, and the second would then send again, or press
 * whatever has taken the button's place. So a press counts once, except on a button marked `data-repeats`.
 */
export function ignoreRepeatedPresses(): void {
  function ignoreOn(selector: string, event: Event): void {
    if (!(event.target as Element).closest(selector)) return
    event.preventDefault()
    event.stopPropagation()
  }
  const button = 'button:not([data-repeats])'
  window.addEventListener('click', (event) => event.detail > 1 && ignoreOn(button, event), true)
  window.addEventListener(
    'keydown',
    (event) => event.key === 'Enter' && event.repeat && ignoreOn(`${button}, input, select`, event),
    true,
  )
}
