// Making elements. Whatever is not an element becomes text, and never markup.

/**
 * A key with a dash, and `role`, is an attribute; any other is a property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & Record<`${string}-${string}`, string>} properties
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") made.setAttribute(key, String(value));
    else Reflect.set(made, key, value);
  }
  for (const child of children) if (child) made.append(child);
  return made;
}
