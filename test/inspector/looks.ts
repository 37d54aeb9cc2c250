// What a browser can measure of how a view looks. Each function runs in the page, and names what is at fault.

/** Boxes whose content is wider than they are. A graph and a row of tabs are meant to scroll. */
export const tooWide = () =>
  [...document.querySelectorAll("html, main, dialog, .bar nav, .card:not(.graph)")]
    .filter((it) => it.scrollWidth > it.clientWidth + 1)
    .map((it) => it.className || it.tagName);

/** Text with less than WCAG's contrast of 4.5 against what lies behind it. What is dimmed as spent is passed over. */
export function tooFaint() {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) {
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (it) => (it ? [...behind(it.parentElement), getComputedStyle(it).backgroundColor] : []);
  const faults = new Set();
  for (const it of document.querySelectorAll("#app :not(svg *)")) {
    const hasText = [...it.childNodes].some((node) => node instanceof Text && node.data.trim());
    const isEmptyField = it.placeholder && !it.value;
    if (!(hasText || isEmptyField) || it.closest("[aria-disabled=true], .settled, .faint")) continue;
    const { color } = getComputedStyle(it, isEmptyField ? "::placeholder" : undefined);
    const [back, front] = [luminance(behind(it)), luminance([...behind(it), color])];
    const ratio = Math.max(back / front, front / back);
    if (ratio < 4.5) faults.add(`${it.className || it.tagName} in ${it.parentElement.className}: ${ratio.toFixed(2)}`);
  }
  return [...faults];
}
