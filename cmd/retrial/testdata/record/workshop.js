// One of each thing that the recorder must follow. Each adds a word to the log, which the test then checks.
const $ = (selector) => document.querySelector(selector);
const log = (word) => ($("output").textContent += `${word}; `);
const on = (selector, type, listener) => $(selector).addEventListener(type, listener);

setInterval(() => ($("time").textContent = Date.now()), 100);
on("form", "submit", (event) => {
  event.preventDefault();
  const [email, password, size, news, yearly] = event.target.elements;
  log([email.value, password.value.length, size.value, news.checked, yearly.checked].join());
  console.error(`could not join with ${password.value}`);
  fetch("/api/join", { method: "POST", body: JSON.stringify({ word: password.value }) });
});
on("#filter", "keyup", ({ target }) => {
  target.dataset.sought = target.value;
  if (target.value === "ab" && !$("output").textContent.includes("filtered")) log("filtered");
});
on("#photo", "click", () => {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", async () => log(await input.files[0].text()));
  input.click();
});
on("#rename", "click", () => log(prompt("New name?")));
on("[contenteditable]", "blur", ({ target }) => log(target.textContent));
on("#sign-in", "click", () => open("terms.html", "", "popup,width=400,height=300"));
on("#more", "mouseenter", () => ($("#more div").hidden = false));
on("#more", "mouseleave", () => ($("#more div").hidden = true));
on("#more button", "click", () => log("archived"));
on("[draggable]", "dragstart", (event) => event.dataTransfer.setData("text/plain", "parcel"));
on("#van", "dragover", (event) => event.preventDefault());
on("#van", "drop", (event) => log(event.dataTransfer.getData("text/plain")));
on("canvas", "click", ({ offsetX }) => log(offsetX < 50 ? "left" : "middle"));
$("#elsewhere").src = `http://localhost:${location.port}/terms.html`;
$("x-counter").attachShadow({ mode: "open" }).append(Object.assign(document.createElement("button"), { textContent: "Count", onclick: () => log("counted") }));

// The list gets more rows only when it has been scrolled to its end.
const addRows = () => {
  for (let added = 0; added < 4 && $("#list").children.length < 8; added++) {
    const textContent = `Row ${$("#list").children.length + 1}`;
    $("#list").append(Object.assign(document.createElement("button"), { textContent, onclick: () => log(textContent) }));
  }
};
addRows();
on("#list", "scroll", ({ target }) => target.scrollTop + target.clientHeight >= target.scrollHeight - 1 && addRows());
