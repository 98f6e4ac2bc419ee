// Appended to an exported page by test_page.c. It acts as a reader would, and knows nothing of page.js.

// A word is a key's name, or "tap:" and a pattern for a button's text.
function press(word) {
  if (!word.startsWith("tap:"))
    return document.body.dispatchEvent(new KeyboardEvent("keydown", { key: word, bubbles: true }));
  const label = new RegExp(word.slice("tap:".length));
  [...document.querySelectorAll("button")].find((button) => label.test(button.textContent)).click();
}

// The text that shows, and any visible part that is wider than its box.
function describe() {
  const wide = [document.documentElement, ...document.querySelectorAll("main, pre, footer")]
    .filter((part) => part.scrollWidth > part.clientWidth + 1)
    .map((part) => `${part.tagName}.${part.className}`);
  return `${document.body.innerText}\noverflow: ${wide.join(" ") || "none"}`;
}

function drive(groups) {
  const views = groups.map((group) => {
    group.split(" ").filter(Boolean).forEach(press);
    return describe();
  });
  const report = document.createElement("pre");
  report.id = "report";
  // Escaped, so that printing the document as HTML leaves it as it is.
  report.textContent = JSON.stringify(views).replace(/[<>&\u00a0]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
  document.body.append(report);
}
