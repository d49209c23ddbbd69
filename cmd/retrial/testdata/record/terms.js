document.querySelector("button").addEventListener("click", () => (opener ? close() : history.back()));
